#include "support/array_file.h"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>

#include "support/arithmetic.h"
#include "support/error.h"
#include "support/file_kind.h"
#include "support/text.h"

namespace vkbench {
namespace {

constexpr std::uint64_t kLargestArrayFile = std::uint64_t{64} << 30U;
constexpr std::uint64_t kNumbersAtOnce = 1U << 16U;

std::string quoted_path(const std::filesystem::path& path) { return '"' + path.string() + '"'; }

std::uint64_t array_file_bytes(const std::filesystem::path& path) {
  std::error_code error;
  const std::uint64_t bytes = std::filesystem::file_size(path, error);
  if (error) {
    throw UsageError(
        fmt::format("cannot read {}: {}", quoted_path(path),
                    error == std::errc::not_supported ? "it is not a regular file" : error.message()));
  }
  if (bytes > kLargestArrayFile) {
    throw UsageError(
        fmt::format("{} is larger than the limit of {}", quoted_path(path), bytes_text(kLargestArrayFile)));
  }
  return bytes;
}

/// How many numbers the file itself groups: those of a record, or else of a row.
std::uint64_t group_size(const NpyHeader& npy) {
  return npy.big_endian.size() == 1 && npy.shape.size() > 1 ? npy.shape.back() : npy.big_endian.size();
}

}  // namespace

ArrayFile::ArrayFile(std::filesystem::path path) : path_(std::move(path)), bytes_(array_file_bytes(path_)) {}

ArrayFile::ArrayFile(std::filesystem::path path, DataLayout layout) : ArrayFile(std::move(path)) {
  layout_ = std::move(layout);
  std::string sample(std::min<std::uint64_t>(bytes_, kFileSampleBytes), '\0');
  read_stored(0, std::as_writable_bytes(std::span(sample)));
  if (sample.starts_with(kNpyMagic)) {
    at(quoted_path(path_), [&] { take_npy(); });
  } else if (const auto kind = foreign_kind(path_, sample)) {
    throw UsageError(
        fmt::format("{} is {}; give the array as numpy.save writes it (.npy), or as raw little-endian values",
                    quoted_path(path_), *kind));
  }
}

ArrayFile::ArrayFile(const std::filesystem::path& path, Element element)
    : ArrayFile(path, DataLayout::array_of(element.scalar)) {
  const std::string type = element.scalar.name() + (element.numbers > 1 ? "-pairs" : "");
  if (npy_ && group_size(*npy_) != element.numbers &&
      (npy_->big_endian.size() > 1 || (element.numbers > 1 && npy_->shape.size() > 1))) {
    throw UsageError(fmt::format("{} has {} numbers in each {}, and the type {} has {}", quoted_path(path),
                                 group_size(*npy_), npy_->big_endian.size() > 1 ? "record" : "row", type,
                                 element.numbers));
  }
  if (const std::uint64_t count = std::max<std::uint64_t>(divide_up(bytes_, element.bytes()), 1);
      bytes_ != count * element.bytes()) {
    throw UsageError(fmt::format("{} has {} bytes of data, {} too short for {} of the type {}",
                                 quoted_path(path), bytes_, count * element.bytes() - bytes_,
                                 count > 1 ? fmt::format("{} elements", count) : "one element", type));
  }
}

std::optional<Element> ArrayFile::element_in(const std::filesystem::path& path) {
  const ArrayFile file(path, DataLayout::array_of({.kind = 'u', .bytes = 1}));
  if (!file.npy_) {
    return std::nullopt;
  }
  const std::vector<Field>& fields = file.npy_->records.element;
  // Rows of two could as well be keys as pairs.
  const bool clear = fields.size() > 1 ? fields.size() == 2 : group_size(*file.npy_) != 2;
  if (!clear || fields.front().type != fields.back().type) {
    return std::nullopt;
  }
  const auto found = std::ranges::find_if(kElements, [&](const Element& element) {
    return element.scalar == fields.front().type && element.numbers == fields.size();
  });
  return found != kElements.end() ? std::optional(*found) : std::nullopt;
}

void ArrayFile::take_npy() {
  std::ifstream file(path_, std::ios::binary);
  const NpyHeader& npy = npy_.emplace(read_npy_header(file));
  if (const std::uint64_t whole = npy.bytes + npy.record_count * npy.records.stride; bytes_ != whole) {
    throw UsageError(
        bytes_ < whole
            ? fmt::format("it is {} bytes too short for the {} elements that its header declares",
                          whole - bytes_, npy.record_count)
            : fmt::format("{} bytes follow its array; save each array in a file of its own", bytes_ - whole));
  }
  const std::uint64_t count = npy.record_count * npy.big_endian.size();
  if (layout_.element.empty() && count > layout_.head.size()) {
    throw UsageError(fmt::format("it has {} numbers, and the buffer has {}", count, layout_.head.size()));
  }
  // The last element has its padding too.
  bytes_ = count == 0 ? 0 : layout_.place_of(count - 1).end();
  if (count > layout_.head.size() && (count - layout_.head.size()) % layout_.element.size() == 0) {
    bytes_ = layout_.start + round_up(bytes_ - layout_.start, layout_.stride);
  }
  converted_ = !layout_.is_array() || !npy.records.is_array() || npy.big_endian.front() ||
               layout_.element.front().type != npy.records.element.front().type ||
               layout_.stride != npy.records.stride;
  if (npy.fortran_order && npy.shape.size() > 1) {
    put_in_c_order();
  }
}

void ArrayFile::put_in_c_order() {
  const std::vector<std::uint64_t>& shape = npy_->shape;
  const std::uint64_t size = npy_->records.stride;
  std::vector<std::byte> reordered(npy_->record_count * size);
  std::vector<std::byte> stored;
  for (std::uint64_t first = 0; first < npy_->record_count; first += kNumbersAtOnce) {
    stored.resize(std::min(kNumbersAtOnce, npy_->record_count - first) * size);
    read_stored(first * size, stored);
    for (std::uint64_t i = 0; i * size < stored.size(); ++i) {
      std::uint64_t place = 0;
      std::uint64_t rest = first + i;
      for (const std::uint64_t length : shape) {
        place = place * length + rest % length;
        rest /= length;
      }
      std::copy_n(&stored[i * size], size, &reordered[place * size]);
    }
  }
  reordered_ = std::move(reordered);
}

void ArrayFile::read_stored(std::uint64_t offset, std::span<std::byte> part) const {
  if (!reordered_.empty()) {
    std::copy_n(reordered_.data() + offset, part.size(), part.data());
    return;
  }
  std::ifstream file(path_, std::ios::binary);
  file.seekg(static_cast<std::streamoff>(offset + (npy_ ? npy_->bytes : 0)));
  if (!file.read(reinterpret_cast<char*>(part.data()), std::ssize(part))) {
    throw UsageError(fmt::format("cannot read {}: {}", quoted_path(path_),
                                 file.eof() ? "it has shrunk" : std::generic_category().message(errno)));
  }
}

void ArrayFile::read(std::uint64_t offset, std::span<std::byte> part) const {
  if (!converted_) {
    read_stored(offset, part);
    return;
  }
  std::ranges::fill(part, std::byte{});
  const std::uint64_t end =
      std::min(layout_.count_in(offset + part.size()), npy_->record_count * npy_->big_endian.size());
  for (std::uint64_t first = layout_.count_in(offset); first < end; first += kNumbersAtOnce) {
    convert(first, std::min(first + kNumbersAtOnce, end), offset, part);
  }
}

void ArrayFile::convert(std::uint64_t first, std::uint64_t end, std::uint64_t offset,
                        std::span<std::byte> part) const {
  const std::uint64_t start = npy_->records.place_of(first).offset;
  std::vector<std::byte> stored(npy_->records.place_of(end - 1).end() - start);
  read_stored(start, stored);
  for (std::uint64_t i = first; i < end; ++i) {
    const DataLayout::Place from = npy_->records.place_of(i);
    const DataLayout::Place to = layout_.place_of(i);
    std::byte* const value = &stored[from.offset - start];
    if (npy_->big_endian[i % npy_->big_endian.size()]) {
      std::reverse(value, value + from.type.bytes);
    }
    if (to.offset >= offset && to.end() <= offset + part.size() &&
        !to.type.convert(from.type, value, &part[to.offset - offset])) {
      throw UsageError(
          fmt::format("{}: element {} is the {} {}, which {} does not hold exactly; convert the "
                      "array with astype()",
                      quoted_path(path_), i, from.type.numpy_name(), from.type.text(value), to.type.name()));
    }
  }
}

std::string data_file_name(const std::string& text) {
  const std::size_t colon = text.rfind(':');
  const std::string word = colon == std::string::npos ? "" : lower_case(trim(text.substr(colon + 1)));
  return word == "raw" || Scalar::named(word) ? std::string(trim(text.substr(0, colon))) : text;
}

std::string array_header(const std::filesystem::path& path, Element element, std::uint64_t count) {
  return lower_case(path.extension().string()) == ".npy" ? npy_header(element.scalar, count, element.numbers)
                                                         : "";
}

}  // namespace vkbench
