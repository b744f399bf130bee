#include "suites/user/contents.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "support/error.h"
#include "support/text.h"

namespace vkbench::user {
namespace {

void apply_word(const std::string& word, const Variables& variables, Contents& contents) {
  const std::string lower = lower_case(word);
  if (const auto type = Scalar::named(lower)) {
    contents.layout = DataLayout::array_of(*type);
  } else if (lower.starts_with("random(") && lower.ends_with(')') && lower.contains(',')) {
    const std::string bounds = word.substr(7, word.size() - 8);
    contents.range = {evaluate(bounds.substr(0, bounds.find(',')), variables),
                      evaluate(bounds.substr(bounds.find(',') + 1), variables)};
    contents.stated = contents.random = true;
  } else if (lower == "random" || lower == "zeros") {
    contents.stated = true;
    contents.random = lower == "random";
  } else {
    std::vector<std::string> valid{"zeros", "random", "random(LOW,HIGH)"};
    std::ranges::transform(Scalar::all(), std::back_inserter(valid), &Scalar::name);
    throw UsageError("unknown contents \"" + word + "\"; " + suggest(word, valid));
  }
}

void check_range(const Contents::Range& range, const DataLayout& layout) {
  for (const auto* fields : {&layout.head, &layout.element}) {
    for (const Field& field : *fields) {
      const Scalar type = field.type;
      if (range.low >= range.high || !type.holds(range.low) ||
          !type.holds(range.high - (type.is_float() ? 0 : 1))) {
        throw UsageError(
            fmt::format("random({},{}) is no range of {} values", range.low, range.high, type.name()));
      }
    }
  }
}

void store_random(std::uint64_t bits, Scalar type, const std::optional<Contents::Range>& range,
                  std::byte* to) {
  if (!range && !type.is_float()) {
    std::memcpy(to, &bits, type.bytes);
    return;
  }
  // No more digits than the type has, so that the default range does not round up to its end.
  const int digits = !type.is_float() || type.bytes == 8 ? 53 : type.bytes == 4 ? 24 : 11;
  const double fraction =
      static_cast<double>(bits >> (64 - digits)) / static_cast<double>(std::uint64_t{1} << digits);
  const auto [low, high] = range.value_or(Contents::Range{0, 1});
  const double value = low + fraction * (high - low);
  type.store(type.is_float() ? value : std::min(std::floor(value), high - 1), to);
}

bool is_close(const std::byte* expected, const std::byte* actual, Scalar type, const Tolerance& tolerance) {
  if (!type.is_float()) {
    return std::memcmp(expected, actual, type.bytes) == 0;
  }
  const double relative = tolerance.relative.value_or(type.bytes == 2   ? 1e-2
                                                      : type.bytes == 4 ? 1e-5
                                                                        : 1e-12);
  const double wanted = type.load(expected);
  const double got = type.load(actual);
  if (!std::isfinite(wanted)) {
    return wanted == got || (std::isnan(wanted) && std::isnan(got));
  }
  return std::abs(got - wanted) <= tolerance.absolute + relative * std::abs(wanted);
}

}  // namespace

Contents DataFiles::open(const std::string& text, const DataLayout& layout) {
  std::string key = fmt::format("{}\n{} {}", text, layout.start, layout.stride);
  for (const auto* fields : {&layout.head, &layout.element}) {
    for (const Field& field : *fields) {
      key += fmt::format(" {}@{}", field.type.name(), field.offset);
    }
  }
  Contents& contents = opened_[key];
  if (!contents.file) {
    const std::string name = data_file_name(text);
    const std::string word = name == text ? "" : lower_case(split(text, ':').back());
    contents.layout = Scalar::named(word).transform(DataLayout::array_of).value_or(layout);
    contents.file = word == "raw" ? std::make_shared<const ArrayFile>(folder_ / name)
                                  : std::make_shared<const ArrayFile>(folder_ / name, contents.layout);
    contents.stated = true;
    contents.bytes = contents.file->bytes();
    contents.file_hash = hash_file(*contents.file);
  }
  return contents;
}

Contents parse_contents(const std::string& text, const DataLayout& layout, const Variables& variables,
                        DataFiles& files) {
  if (text.starts_with('@')) {
    return files.open(text.substr(1), layout);
  }
  Contents contents{.layout = layout};
  const std::vector<std::string> words = split(text, ':');
  contents.bytes = evaluate_count(words.front(), variables);
  std::for_each(words.begin() + 1, words.end(),
                [&](const auto& word) { apply_word(word, variables, contents); });
  if (contents.range) {
    check_range(*contents.range, contents.layout);
  }
  return contents;
}

Source<std::byte> source_of(const Contents& contents, std::uint64_t seed) {
  return [&contents, seed](std::uint64_t first, std::span<std::byte> chunk) {
    std::ranges::fill(chunk, std::byte{});
    chunk =
        chunk.first(std::min<std::uint64_t>(chunk.size(), contents.bytes - std::min(first, contents.bytes)));
    if (contents.file) {
      contents.file->read(std::min(first, contents.bytes), chunk);
    } else if (contents.random) {
      for_ranges(chunk.size(), [&](std::size_t begin, std::size_t end) {
        contents.layout.for_numbers(first + begin, first + end, [&](std::uint64_t at, Scalar type) {
          store_random(random_bits(seed, at), type, contents.range, &chunk[at - first]);
        });
      });
    }
  };
}

std::string place_text(const DataLayout& layout, std::uint64_t offset) {
  return layout.is_array() ? fmt::format("index {}", offset / layout.stride) : fmt::format("byte {}", offset);
}

Mismatch check_numbers(const Source<std::byte>& expected, const Reader<std::byte>& output,
                       const DataLayout& layout, const Tolerance& tolerance) {
  Mismatch mismatch;
  std::vector<std::byte> wanted;
  output([&](std::uint64_t first, std::span<const std::byte> actual) {
    wanted.resize(actual.size());
    expected(first, wanted);
    if (mismatch || std::memcmp(wanted.data(), actual.data(), actual.size()) == 0) {
      return;
    }
    layout.for_numbers(first, first + actual.size(), [&](std::uint64_t at, Scalar type) {
      if (!mismatch && !is_close(&wanted[at - first], &actual[at - first], type, tolerance)) {
        mismatch = fmt::format("{}: expected {}, got {}", place_text(layout, at),
                               type.text(&wanted[at - first]), type.text(&actual[at - first]));
      }
    });
  });
  return mismatch;
}

}  // namespace vkbench::user
