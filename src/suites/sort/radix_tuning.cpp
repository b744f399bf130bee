#include "suites/sort/radix_tuning.h"

#include <algorithm>

#include "workload/lanes.h"

namespace vkbench::sort {
namespace {

constexpr std::uint32_t kMostKnots = 128;

RadixGroup block_group(const Tuning& values, const std::string& prefix, bool carries) {
  const std::uint32_t local_size = values.at(prefix + "_local_size");
  const std::uint32_t items = values.at(prefix + "_keys");
  const bool half_bins = values.contains("half_bins") && values.at("half_bins") == 1;
  return {.local_size = local_size,
          .items = items,
          .carries = carries,
          .leaves = std::min(kMostKnots, local_size / 2),
          .own_bins = items / (half_bins || prefix == "sample" ? 3 : 1) | 1U};
}

}  // namespace

std::uint64_t RadixGroup::shared_bytes(const SortType& type, std::uint32_t lanes) const {
  constexpr std::uint64_t kLooseWords = 48;  // flags, counts, unused arrays and alignment
  const std::uint64_t key_words = type.key_words + (type.pairs ? 1 : 0);
  const std::uint64_t staged =
      key_words * (capacity() + 2 * leaves) + (carries ? type.key_words * capacity() : 0);
  const std::uint64_t bins =
      own_bins > 0 ? own_bins * local_size + 2 * leaves : 5 * leaves + 32 + capacity() / 16;
  return 4 * (staged + bins + 2 * local_size / lanes + kLooseWords);
}

RadixGroup RadixTuning::bucket() const { return block_group(values, "bucket", carries()); }

RadixGroup RadixTuning::sample() const { return block_group(values, "sample", false); }

RadixGroup RadixTuning::tile() const {
  return {.local_size = values.at("local_size"),
          .items = values.at("keys"),
          .carries = carries(),
          .leaves = std::min(values.at("bins"), values.at("local_size"))};
}

std::uint32_t RadixTuning::room_sixteenths() const {
  const std::uint32_t percent = values.at("room");
  return percent == 0 ? 0 : std::max(percent * 16 / 100, 16U);
}

std::vector<Parameter> radix_parameters() {
  const auto group = [](const char* name) {
    return Parameter{.name = name, .least = 32, .most = 1024, .power_of_two = true};
  };
  return {kLanes,
          {.name = "groups", .least = 0, .most = 128},
          group("local_size"),
          {.name = "keys", .most = 32},
          {.name = "bins", .least = 4, .most = 1024, .power_of_two = true},
          {.name = "room", .least = 0, .most = 400},
          {.name = "carry", .least = 0, .most = 1},
          group("sample_local_size"),
          {.name = "sample_keys", .least = 2, .most = 24},
          {.name = "oversampling", .most = 256},
          group("bucket_local_size"),
          {.name = "bucket_keys", .least = 2, .most = 24},
          {.name = "fill", .least = 10, .most = 400},
          {.name = "half_bins", .least = 0, .most = 1}};
}

Needs radix_needs(const Case& c) {
  const SortType type = sort_type(c.type.name);
  const std::uint64_t bytes = *c.n * type.element_bytes();
  // Two buffers of places, with a pair's word beside each place, and half a copy for rounding and tables.
  const std::uint64_t percent = 2 * std::max(c.pinned("room").value_or(kRoomPercent), 100U) + 50;
  const std::uint64_t roomy = *c.n * (type.element_bytes() + (type.pairs ? 4 : 0)) * percent / 100;
  return {
      .largest_buffer = bytes, .device_bytes = 3 * bytes + bytes / 4, .spare_device_bytes = roomy - bytes};
}

std::uint64_t radix_scratch_limit(const gpu::Adapter& adapter, const Case& c) {
  // A small case's tables can outweigh its keys. The harness's own allowance covers this much.
  constexpr std::uint64_t kSmallTables = 1U << 20U;
  const Needs needs = radix_needs(c);
  const bool has_spare = needs.takes_spare(gpu::available_device_memory(adapter));
  return needs.device_bytes - 2 * needs.largest_buffer + (has_spare ? needs.spare_device_bytes : 0) +
         kSmallTables;
}

}  // namespace vkbench::sort
