// .npy files and awkward names, wherever an array goes in or out.
#include <numeric>

#include "tests/support/arrays.h"
#include "tests/support/shaders.h"

namespace vkbench::test {
namespace {

class Numpy : public WithShaders {
 protected:
  Numpy() {
    shader("twice.comp",
           "layout(binding = 0) buffer X { float x[]; }; layout(binding = 1) buffer Y { float y[]; };",
           "y[i] = 2 * x[i];");
  }

  template <typename T>
  static std::string multiples(int factor, std::size_t count = 64) {
    std::vector<T> values(count);
    std::ranges::generate(values,
                          [factor, i = std::int64_t{0}]() mutable { return static_cast<T>(factor * ++i); });
    return bytes_of(values);
  }

  const std::string twice = "kernel twice.comp -n 64 -b y=256 ";
};

TEST_F(Numpy, GoesInAndOutWithItsOwnTypeAndTheIdOfItsValues) {
  const std::string keys = bytes_of<std::uint32_t>({4, 1, 3, 2});
  sandbox.write("keys.bin", keys);
  sandbox.write("keys.npy", npy("'<u4'", "(4,)", keys));
  sandbox.write("wide,1.npy", npy("'<i8'", "(2, 2)", bytes_of<std::int64_t>({4, 1, 3, 2})));
  const std::string sort = "hotsort --variant cpu-seq --dump out.npy --input ";
  const std::string id = once(sort + "keys.bin --type u32").row().id;
  for (const std::string input : {"keys.npy", "wide,1.npy --type u32"}) {
    EXPECT_EQ(once(sort + input).row().id, id);
    EXPECT_EQ(sandbox.read("out.npy"), npy("'<u4'", "(4,)", bytes_of<std::uint32_t>({1, 2, 3, 4})));
  }
  expect_verified(once(sort + "wide,1.npy --type u32-pairs"), 1);
  EXPECT_EQ(sandbox.read("out.npy"), npy("'<u4'", "(2, 2)", bytes_of<std::uint32_t>({3, 2, 4, 1})));
  expect_verified(once("scan --variant shared --type f32 --input keys.npy --dump out.npy"), 1);
  EXPECT_EQ(sandbox.read("out.npy"), npy("'<f4'", "(4,)", bytes_of<float>({4, 5, 8, 10})));
}

TEST_F(Numpy, FillsABufferAndSaysWhatToExpect) {
  sandbox.write("x.npy", npy("'<i8'", "(8, 8)", multiples<std::int64_t>(1)));
  sandbox.write("y.npy", npy("'<f8'", "(64,)", multiples<double>(2)));
  sandbox.write("short.npy", npy("'<f4'", "(60,)", multiples<float>(2, 60)));
  expect_verified(once(twice + "-b x=@x.npy --expect y=y.npy"), 1);
  EXPECT_EQ(once(twice + "-b x=@x.npy --expect y=x.npy").code, 3);
  expect_refusal(twice + "-b x=@x.npy --expect y=short.npy", 2, "16 too short");
}

TEST_F(Numpy, RecordsFillStructsAroundTheirPadding) {
  shader("items.comp",
         "struct Item { int key; vec2 place; }; layout(binding = 0) buffer X { Item x[]; };"
         "layout(binding = 1) buffer Y { float y[]; };",
         "y[i] = x[i].key + x[i].place.x + x[i].place.y;");
  sandbox.write("x.npy",
                npy("[('key', '<u2'), ('place', '<u2', (2,))]", "(64,)", multiples<std::uint16_t>(1, 192)));
  std::vector<float> sums(64);
  std::ranges::generate(sums, [sum = -3.0F]() mutable { return sum += 9; });
  sandbox.write("y.bin", bytes_of(sums));
  expect_verified(once("kernel items.comp -n 64 -b x=@x.npy -b y=256 --expect y=y.bin"), 1);
}

TEST_F(Numpy, TextIsRefusedEverywhereUnlessItsBytesAreAskedFor) {
  sandbox.write("list", std::string(255, '1') + "\n");
  expect_refusal("scan --type u32 --input list", 2, "\"list\" is text");
  expect_refusal(twice + "-b x=@list", 2, "\"list\" is text");
  expect_refusal(twice + "-b x=256:random --expect y=list", 2, "\"list\" is text");
  EXPECT_EQ(once(twice + "-b x=@list:raw").code, 0);
}

TEST_F(Numpy, ACommaOrABracketIsPartOfANameAndFilesCanStillBeSwept) {
  for (const std::string name : {"a", "a,b.bin", "c(1,.bin", "n,64.bin"}) {
    sandbox.write(name, multiples<float>(1));
  }
  sandbox.write("1..2,y.bin", multiples<float>(2));
  expect_verified(once(twice + "-b x=@a,b.bin --expect y=1..2,y.bin"), 1);
  expect_verified(once(twice + "-b x=@n,{n}.bin,@c(1,.bin,@a,b.bin --expect y=1..2,y.bin"), 3);
  EXPECT_EQ(once(twice + "-b x=@a,256:random").record.rows.size(), 2);
  expect_refusal(twice + "-b x=@absent,too.bin", 2, "\"absent,too.bin\"");
}

}  // namespace
}  // namespace vkbench::test
