#include "support/npy.h"

#include <fmt/format.h>

#include <charconv>
#include <set>
#include <utility>

#include "support/arithmetic.h"
#include "support/error.h"

namespace vkbench {
namespace {

constexpr std::uint64_t kLongestNpyHeader = 1U << 20U;
constexpr std::uint64_t kLongestNpyRecord = 1U << 18U;
constexpr std::uint64_t kMostNpyRecords = std::uint64_t{1} << 40U;
constexpr std::size_t kMostNpyAxes = 64;
constexpr int kDeepestNpyType = 32;

/// Reads the Python dictionary that describes the array.
class NpyParser {
 public:
  explicit NpyParser(std::string_view text) : text_(text) {}

  NpyHeader parse() {
    std::set<std::string_view> keys;
    header_.records.stride = 0;
    items('{', '}', [&] {
      const std::string_view key = quoted();
      require(keys.insert(key).second && take(":"));
      if (key == "descr") {
        add_type(0);
      } else if (key == "shape") {
        header_.shape = shape();
        header_.record_count = product(header_.shape);
      } else {
        header_.fortran_order = take("True");
        require(key == "fortran_order" && (header_.fortran_order || take("False")));
      }
    });
    require(keys.size() == 3 && !header_.big_endian.empty());
    return std::move(header_);
  }

 private:
  static void require(bool holds) {
    if (!holds) {
      throw UsageError("its NumPy header is damaged; save it again with numpy.save");
    }
  }

  bool take(std::string_view word) {
    text_.remove_prefix(std::min(text_.find_first_not_of(" \t\r\n"), text_.size()));
    const bool found = text_.starts_with(word);
    text_.remove_prefix(found ? word.size() : 0);
    return found;
  }

  template <typename Item>
  void items(char open, char close, const Item& item) {
    require(take({&open, 1}));
    for (bool separated = true; !take({&close, 1}); separated = take(",")) {
      require(separated);
      item();
    }
  }

  std::string_view quoted() {
    take("u");  // as Python 2 wrote it
    const char quote = take("'") ? '\'' : '"';
    require(quote == '\'' || take("\""));
    const std::string_view inside = text_.substr(0, text_.find(quote));
    require(inside.size() < text_.size());
    text_.remove_prefix(inside.size() + 1);
    return inside;
  }

  std::vector<std::uint64_t> shape() {
    std::vector<std::uint64_t> lengths;
    items('(', ')', [&] {
      const auto [end, error] =
          std::from_chars(text_.data(), text_.data() + text_.size(), lengths.emplace_back());
      require(error == std::errc() && lengths.size() <= kMostNpyAxes);
      text_.remove_prefix(end - text_.data());
      take("L");  // as Python 2 wrote it
    });
    return lengths;
  }

  static std::uint64_t product(const std::vector<std::uint64_t>& lengths) {
    std::uint64_t count = 1;
    for (const std::uint64_t length : lengths) {
      if (count > 0 && length > kMostNpyRecords / count) {
        throw UsageError("its shape has more than the limit of 2^40 elements");
      }
      count *= length;
    }
    return count;
  }

  /// The offset of `bytes` more at the end of the record.
  std::uint64_t grow_record(std::uint64_t bytes) {
    if (bytes > kLongestNpyRecord - header_.records.stride) {
      throw UsageError("its records are longer than the limit of 256 KiB; save it as a plain array");
    }
    return std::exchange(header_.records.stride, header_.records.stride + bytes);
  }

  /// A code such as '<u4', or a list of fields.
  void add_type(int depth) {
    require(depth < kDeepestNpyType);
    if (take(""); text_.starts_with('[')) {
      items('[', ']', [&] { add_field(depth); });
    } else {
      add_code(quoted());
    }
  }

  /// (name, type) or (name, type, shape).
  void add_field(int depth) {
    require(take("("));
    quoted();
    require(take(","));
    std::vector<Field>& fields = header_.records.element;
    const std::size_t first = fields.size();
    const std::uint64_t start = header_.records.stride;
    add_type(depth + 1);
    const std::size_t end = fields.size();
    const std::uint64_t bytes = header_.records.stride - start;
    const std::uint64_t repeats = take(",") ? product(shape()) : 1;
    require(take(")") && repeats > 0 && bytes > 0);
    for (std::uint64_t repeat = 1; repeat < repeats; ++repeat) {
      const std::uint64_t shift = grow_record(bytes) - start;
      for (std::size_t i = first; i < end; ++i) {
        fields.push_back({.offset = fields[i].offset + shift, .type = fields[i].type});
        header_.big_endian.push_back(header_.big_endian[i]);
      }
    }
  }

  void add_code(std::string_view code) {
    const std::string_view plain = code.substr(std::min(code.find_first_not_of("<>|="), code.size()));
    require(!plain.empty());
    const char kind = plain.front();
    const char* const end = plain.data() + plain.size();
    std::uint32_t bytes = 0;
    const bool sized = std::from_chars(plain.data() + 1, end, bytes).ptr == end;
    if (kind == 'V' && sized) {
      grow_record(bytes);  // padding
      return;
    }
    const std::uint32_t parts = kind == 'c' ? 2 : 1;
    const char base = kind == 'b' ? 'u' : kind == 'c' ? 'f' : kind;
    const auto type = Scalar::named(base + std::to_string(std::uint64_t{8} * bytes / parts));
    if (!sized || !type) {
      throw UsageError(fmt::format(
          "its type, '{}', is not an integer or a float of up to 64 bits; convert it with astype()",
          code.substr(0, 32)));
    }
    for (std::uint32_t part = 0; part < parts; ++part) {
      header_.records.element.push_back({.offset = grow_record(type->bytes), .type = *type});
      header_.big_endian.push_back(code.starts_with('>'));
    }
  }

  std::string_view text_;
  NpyHeader header_;
};

std::string read_npy_part(std::istream& file, std::uint64_t count) {
  std::string bytes(count, '\0');
  if (!file.read(bytes.data(), std::ssize(bytes))) {
    throw UsageError(fmt::format("it ends within its NumPy header, at least {} bytes too short",
                                 count - static_cast<std::uint64_t>(file.gcount())));
  }
  return bytes;
}

}  // namespace

NpyHeader read_npy_header(std::istream& file) {
  const int version = static_cast<unsigned char>(read_npy_part(file, kNpyMagic.size() + 2)[kNpyMagic.size()]);
  if (version < 1 || version > 3) {
    throw UsageError(fmt::format("it has version {} of NumPy's format, and vkbench reads 1 to 3", version));
  }
  const std::string digits = read_npy_part(file, version == 1 ? 2 : 4);
  std::uint64_t length = 0;
  std::ranges::copy(digits, reinterpret_cast<char*>(&length));
  if (length > kLongestNpyHeader) {
    throw UsageError("its NumPy header is longer than the limit of 1 MiB");
  }
  NpyHeader header = NpyParser(read_npy_part(file, length)).parse();
  header.bytes = kNpyMagic.size() + 2 + digits.size() + length;
  return header;
}

std::string npy_header(Scalar type, std::uint64_t rows, std::uint32_t columns) {
  constexpr std::size_t kPrefix = kNpyMagic.size() + 4;
  const std::string dictionary =
      fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({},{}), }}", type.kind, type.bytes,
                  rows, columns > 1 ? fmt::format(" {}", columns) : "");
  const std::uint64_t length = round_up(kPrefix + dictionary.size() + 1, 64) - kPrefix;
  return fmt::format("{}\1{:c}{:c}{:c}{:<{}}\n", kNpyMagic, '\0', static_cast<char>(length), '\0', dictionary,
                     length - 1);
}

}  // namespace vkbench
