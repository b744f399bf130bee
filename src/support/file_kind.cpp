#include "support/file_kind.h"

#include <algorithm>
#include <array>
#include <set>

#include "support/text.h"

namespace vkbench {
namespace {

using namespace std::string_view_literals;

/// A format shows in the bytes at an offset, or in the file's extension.
struct ForeignFormat {
  std::string_view kind;
  std::string_view extension;
  std::string_view magic;
  std::size_t offset = 0;
};

constexpr auto kForeignFormats = std::to_array<ForeignFormat>({
    {.kind = "compressed with gzip", .extension = ".gz", .magic = "\x1f\x8b\x08"},
    {.kind = "compressed with bzip2", .extension = ".bz2", .magic = "1AY&SY", .offset = 4},
    {.kind = "compressed with xz", .extension = ".xz", .magic = "\xfd\x37zXZ"},
    {.kind = "compressed with lzma", .extension = ".lzma", .magic = "\x5d\0\0\x80\0\xff\xff\xff"sv},
    {.kind = "compressed with zstd", .extension = ".zst", .magic = "\x28\xb5\x2f\xfd"},
    {.kind = "compressed with lz4", .extension = ".lz4", .magic = "\x04\x22\x4d\x18"},
    {.kind = "compressed with zlib", .extension = ".zlib"},
    {.kind = "compressed with zlib", .extension = ".zz"},
    {.kind = "compressed", .extension = ".z"},
    {.kind = "compressed with Brotli", .extension = ".br"},
    {.kind = "a NumPy .npz archive, which is a zip file", .extension = ".npz"},
    {.kind = "a zip archive", .extension = ".zip", .magic = "PK\3\4"},
    {.kind = "a 7z archive", .extension = ".7z", .magic = "7z\xbc\xaf\x27\x1c"},
    {.kind = "a tar archive", .extension = ".tar", .magic = "ustar", .offset = 257},
    {.kind = "an HDF5 file", .extension = ".h5", .magic = "\x89HDF"},
    {.kind = "a MATLAB file", .extension = ".mat", .magic = "MATLAB "},
    {.kind = "a Parquet file", .extension = ".parquet", .magic = "PAR1"},
    {.kind = "a PNG image", .extension = ".png", .magic = "\x89PNG"},
    {.kind = "a JPEG image", .extension = ".jpg", .magic = "JFIF", .offset = 6},
    {.kind = "a safetensors file", .extension = ".safetensors"},
    {.kind = "a Python pickle", .extension = ".pkl"},
    {.kind = "not in NumPy's format, despite its name", .extension = ".npy"},
});

/// One byte for each character of UTF-16 text, and otherwise the bytes without a byte-order mark.
std::string narrowed(std::string_view bytes, bool named_as_text) {
  if (bytes.starts_with("\xef\xbb\xbf")) {
    return std::string(bytes.substr(3));
  }
  const bool marked = bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
  if (!marked && !(named_as_text && bytes.substr(0, 2).contains('\0'))) {
    return std::string(bytes);
  }
  const std::size_t high = bytes.front() == '\xfe' || bytes.front() == '\0' ? 0 : 1;
  std::string text;
  for (std::size_t i = marked ? 2 : 0; i + 1 < bytes.size(); i += 2) {
    text += bytes[i + high] == '\0' ? bytes[i + 1 - high] : '\x80';
  }
  return text;
}

/// Raw values can be printable by chance: the f32 0.7 reads "333?". So text also has to end as a list of
/// numbers or a whole line does, or be too varied for chance.
bool is_text(std::string_view sample, bool named_as_text) {
  const std::string text = narrowed(sample, named_as_text);
  const auto is_control = [](unsigned char c) { return c < ' ' && (c < '\t' || c > '\r') && c != '\x1a'; };
  if (text.empty() || std::ranges::any_of(text, is_control)) {
    return false;
  }
  std::set<std::string_view> words;
  for (std::size_t i = 0; i + 4 <= text.size() && words.size() < 16; i += 4) {
    words.insert(std::string_view(text).substr(i, 4));
  }
  const bool ends_as_list = text.find_first_not_of("0123456789+-.,;eE[]\"' \t\r",
                                                   text.find_last_of("\r\n") + 1) == std::string::npos;
  const auto beyond_ascii = std::ranges::count_if(text, [](unsigned char c) { return c > '~'; });
  return named_as_text || (4 * beyond_ascii <= std::ssize(text) && (ends_as_list || words.size() >= 16));
}

}  // namespace

std::optional<std::string> foreign_kind(const std::filesystem::path& path, std::string_view sample) {
  const std::string extension = lower_case(path.extension().string());
  if (is_text(sample, extension == ".txt" || extension == ".csv" || extension == ".tsv")) {
    return "text";
  }
  for (const ForeignFormat& format : kForeignFormats) {
    const std::string_view rest = sample.substr(std::min(format.offset, sample.size()));
    if (extension == format.extension || (!format.magic.empty() && rest.starts_with(format.magic))) {
      return std::string(format.kind);
    }
  }
  return std::nullopt;
}

}  // namespace vkbench
