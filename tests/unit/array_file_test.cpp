#include "support/array_file.h"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <random>

#include "support/error.h"
#include "support/file_kind.h"
#include "tests/support/arrays.h"
#include "tests/support/measuring.h"

namespace vkbench::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

class ArrayFiles : public testing::Test {
 protected:
  /// The bytes that a buffer of `type` gets, or the error.
  std::string as(const std::string& type, const std::string& content, const std::string& name = "a") const {
    sandbox.write(name, content);
    try {
      const ArrayFile file(sandbox.path(name), Element::named(type));
      std::string bytes(file.bytes(), '?');
      file.read(0, std::as_writable_bytes(std::span(bytes)));
      return bytes;
    } catch (const UsageError& error) {
      return error.what();
    }
  }

  Sandbox sandbox;
  const std::string six = bytes_of<std::uint32_t>({1, 2, 3, 4, 5, 6});
};

TEST_F(ArrayFiles, AnyShapeOrderAndVersionGivesCOrder) {
  for (const char version : {'\1', '\2', '\3'}) {
    for (const std::string shape : {"(6,)", "(2, 3)", "(1, 3, 1, 2)", "(6L,)"}) {
      EXPECT_EQ(as("u32", npy("'<u4'", shape, six, false, version)), six) << shape;
    }
  }
  EXPECT_EQ(as("u32", npy("'<u4'", "()", six.substr(0, 4))), six.substr(0, 4));
  EXPECT_EQ(as("u32", npy("'|u1'", "(2, 3)", "\1\4\2\5\3\6", true)), six);
  EXPECT_EQ(as("u8", npy("'|u1'", "(2, 3, 2)", "agciekbhdjfl", true)), "abcdefghijkl");
}

TEST_F(ArrayFiles, TypesAreConvertedExactlyOrRefusedByName) {
  EXPECT_EQ(as("u32", npy("'<i8'", "(6,)", bytes_of<std::int64_t>({1, 2, 3, 4, 5, 6}))), six);
  EXPECT_EQ(as("u32", npy("'>u2'", "(6,)", "\0\1\0\2\0\3\0\4\0\5\0\6"s)), six);
  EXPECT_EQ(as("u32", npy("'>u4'", "(1,)", "\1\2\3\4")), "\4\3\2\1");
  EXPECT_EQ(as("f32", npy("'<f8'", "(2,)", bytes_of<double>({0.5, -HUGE_VAL}))),
            bytes_of<float>({0.5F, -HUGE_VALF}));
  const auto one = [&](const std::string& type, const std::string& code, auto value) {
    return as(type, npy(code, "(1,)", bytes_of(std::vector{value})));
  };
  EXPECT_THAT(one("f32", "'<f8'", 0.1), HasSubstr("element 0 is the float64 0.1, which f32 does not hold"));
  EXPECT_THAT(one("f32", "'<f8'", 1e300), HasSubstr("does not hold"));
  EXPECT_THAT(one("u32", "'<i4'", -1), HasSubstr("int32 -1"));
  EXPECT_THAT(one("u64", "'<i8'", std::int64_t{-1}), HasSubstr("int64 -1"));
  EXPECT_THAT(one("i32", "'<u4'", 1U << 31U), HasSubstr("uint32 2147483648"));
  EXPECT_THAT(one("u32", "'<f4'", 1.5F), HasSubstr("float32 1.5"));
  EXPECT_THAT(one("u32", "'<f4'", NAN), HasSubstr("float32 nan"));
  EXPECT_THAT(one("f64", "'<u8'", (std::uint64_t{1} << 53U) + 1), HasSubstr("uint64 9007199254740993"));
  for (const std::string code : {"'<U1'", "'|O'", "'<M8[s]'", "'<f16'", "'|S4'"}) {
    EXPECT_THAT(one("u32", code, 0), HasSubstr(code));
  }
}

TEST_F(ArrayFiles, PairsAreRowsOrRecordsOfTwo) {
  EXPECT_EQ(as("u32-pairs", npy("'<u4'", "(3, 2)", six)), six);
  const std::string records = "[('key', '|u1'), ('', '|V1'), ('value', '>u2')]";
  EXPECT_EQ(as("u32-pairs", npy(records, "(3,)", "\1x\0\2\3x\0\4\5x\0\6"s)), six);
  EXPECT_EQ(as("u32-pairs", npy("[('both', '<u4', (2,))]", "(3,)", six)), six);
  EXPECT_THAT(as("u32-pairs", npy("'<u4'", "(2, 3)", six)), HasSubstr("3 numbers in each row"));
  EXPECT_THAT(as("u32", npy(records, "(6,)", six)), HasSubstr("2 numbers in each record"));
}

TEST_F(ArrayFiles, APartIsTheSameAsThatPartOfTheWhole) {
  std::vector<std::int64_t> values(200'000);
  std::iota(values.begin(), values.end(), 0);
  sandbox.write("a.npy", npy("'<i8'", "(200000,)", bytes_of(values)));
  const ArrayFile file(sandbox.path("a.npy"), Element::named("u32"));
  std::vector<std::uint32_t> part(140'000);
  file.read(4 * 777, std::as_writable_bytes(std::span(part)));
  EXPECT_TRUE(std::equal(part.begin(), part.end(), values.begin() + 777));
}

TEST_F(ArrayFiles, OneThatIsShortSaysByHowMuch) {
  EXPECT_THAT(as("u32", npy("'<u4'", "(8,)", six)), HasSubstr("8 bytes too short"));
  EXPECT_THAT(as("u32", npy("'<u4'", "(5,)", six)), HasSubstr("4 bytes follow"));
  EXPECT_THAT(as("u64", six.substr(0, 11)), HasSubstr("5 too short for 2 elements"));
  EXPECT_THAT(as("u32", npy("'<u4'", "(0,)", "")), HasSubstr("too short for one element"));
  EXPECT_THAT(as("u32", npy("'<u4'", "(4294967296, 4294967296)", "")), HasSubstr("limit"));
}

TEST_F(ArrayFiles, ADamagedHeaderIsAnErrorOrStillDescribesTheData) {
  const std::string whole = npy("[('a', '<u4', (1,)), ('b', [('c', '<u4')])]", "(3,)", six);
  std::mt19937 random(5);
  for (int trial = 0; trial < 1000; ++trial) {
    std::string bytes = whole;
    bytes[6 + random() % 110] = "([{'\",:09 \0)]}"[random() % 14];
    bytes.resize(trial % 4 == 0 ? 6 + random() % 140 : bytes.size());
    EXPECT_THAT(as("u32-pairs", bytes), testing::AnyOf(six, HasSubstr(sandbox.path("a").string()))) << trial;
  }
}

TEST_F(ArrayFiles, TextAndContainersAreNamedWhateverTheirName) {
  for (const std::string& text :
       {"4000\n3000\n2000\n1000\n"s, "1,2,3,44"s, "key\r3\r"s, "key\r\n3\r\n1"s,
        "gr\xf6\xdf"
        "e;x\n1,5;2\n10;20\n"s,
        "\xef\xbb\xbf"
        "1 2 3"s,
        "\xff\xfe"
        "1\0\n\0"
        "2\0"s,
        "\xfe\xff\0"
        "1\0\n\0"
        "2"s,
        "[1.5, 2e3]"s, "It is prose, which has no line's end and no numbers, and goes on for some time"s}) {
    EXPECT_THAT(as("u8", text), HasSubstr("is text")) << text;
  }
  EXPECT_THAT(as("u8", "a,bc", "keys.CSV"), HasSubstr("is text"));
  EXPECT_THAT(as("u8", "\x1f\x8b\x08" + six), HasSubstr("gzip"));
  EXPECT_THAT(as("u8", "\x28\xb5\x2f\xfd" + six), HasSubstr("zstd"));
  EXPECT_THAT(as("u8", "BZh91AY&SY" + six), HasSubstr("bzip2"));
  EXPECT_THAT(as("u8", "PK\3\4" + six, "a.npz"), HasSubstr(".npz"));
  EXPECT_THAT(as("u8", six, "a.npy"), HasSubstr("despite its name"));
}

TEST(FileKind, OrdinaryRawValuesAreNotTakenForAnythingElse) {
  for (int hundredths = -10000; hundredths <= 10000; ++hundredths) {
    const float value = static_cast<float>(hundredths) / 100;
    EXPECT_EQ(foreign_kind("a.bin", bytes_of(std::vector(16, value))), std::nullopt) << value;
  }
  std::mt19937 random(9);
  for (int trial = 0; trial < 3000; ++trial) {
    std::vector<std::uint32_t> values(8 + trial % 32);
    std::ranges::generate(values, [&] { return static_cast<std::uint32_t>(random() >> trial % 32); });
    EXPECT_EQ(foreign_kind("a.bin", bytes_of(values)), std::nullopt) << trial;
  }
}

}  // namespace
}  // namespace vkbench::test
