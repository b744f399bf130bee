#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "benchmarks/sort_kernels.h"
#include "support/arithmetic.h"
#include "support/error.h"

namespace vkbench::benchmarks {
namespace {

/// As in shaders/hotsort/radix/common.glsl.
struct Bucket {
  std::uint64_t low, high;
  std::uint32_t start, end, ties, counted, bins, oversampling;
};

struct RadixConstants {
  std::uint32_t segments = 1, groups = 1, first_segment = 0, first_bucket = 1, stride = 0, wanted = 0,
                limit = 0, again = 0;
  std::uint32_t first_count = 0, first_cursor = 0, first_owner = 0;
};

struct RadixShape {
  std::uint32_t local_size;
  std::uint32_t tile_bytes;  // for each invocation
  std::uint32_t bucket_local_size;
  std::uint32_t bucket_keys;  // for each invocation
  std::uint32_t bins = 512;
  bool half_bins = false;  // in a bucket, which leaves room for more keys
};

const std::vector<RadixShape> kShapes{{256, 64, 256, 9}, {256, 128, 256, 9}, {512, 64, 512, 9},
                                      {256, 32, 256, 5}, {512, 64, 512, 7},  {512, 64, 256, 15}};

/// More bins or larger buckets, which are slower, and worth trying only where they save a level.
const std::vector<RadixShape> kWideShapes{{256, 96, 256, 15, 1024},
                                          {512, 32, 256, 15, 1024},
                                          {512, 64, 256, 19, 512, true},
                                          {512, 64, 512, 9, 512, true}};

constexpr std::uint32_t kLogNetworkKeys = 3;
constexpr double kReserve = 1.4;
constexpr std::uint64_t kLooseSharedBytes = 32 * 8 + 32 * 4 + 80;  // spare places, spare bins and flags

// One dispatch can sort this much, in at most this many workgroups that each read all of it.
constexpr std::uint64_t kSmallBytes = 1U << 18U;
constexpr std::uint64_t kSmallGroups = 64;

constexpr std::uint64_t kCountingGroups = 512;  // beyond these, each takes several tiles
constexpr std::uint64_t kMostTilesCounted = 8;

std::uint32_t narrow(std::uint64_t value) { return static_cast<std::uint32_t>(value); }

/// A count that uniform keys will not exceed where `mean` are expected.
double with_margin(double mean) { return mean + 5.5 * std::sqrt(mean); }

class RadixKernels final : public SortKernels {
 public:
  using SortKernels::SortKernels;

  std::vector<Tuning> candidates() const override {
    std::vector<Tuning> tunings;
    std::size_t fewest = ~std::size_t{0};
    for (const RadixShape& shape : kShapes) {
      fewest = std::min(fewest, level_count(tunings.emplace_back(fitted(shape))));
    }
    for (const RadixShape& shape : kWideShapes) {
      if (const Tuning tuning = fitted(shape); level_count(tuning) < fewest && !is_small(tuning)) {
        tunings.push_back(tuning);
      }
    }
    return tunings;
  }

  void plan(Plan& plan, const gpu::Buffer& input, const gpu::Buffer& output) const override {
    if (is_small(plan.tuning)) {
      const std::uint64_t capacity = capacity_of(plan.tuning);
      const RadixConstants constants{.groups = narrow(n_ <= capacity ? 1 : divide_up(n_, capacity / 3)),
                                     .limit = narrow(n_)};
      plan.operation = {{bucket_kernel(plan, "small"),
                         constants.groups,
                         constants,
                         {&input, &output, &input, &input},
                         "sort"}};
    } else {
      plan_levels(plan, input, output);
    }
    std::uint64_t scratch_bytes = 0;
    for (const auto& buffer : plan.scratch) {
      scratch_bytes += buffer->bytes();
    }
    plan.details["scratch_bytes"] = static_cast<std::int64_t>(scratch_bytes);
    plan.working_set += scratch_bytes;
  }

 private:
  bool sorts_pairs() const { return case_.type == "u32-pairs"; }
  std::uint64_t shared_limit() const { return device_.adapter().limits().maxComputeSharedMemorySize; }

  static std::uint64_t capacity_of(const Tuning& t) {
    return std::uint64_t{t.at("bucket_local_size")} * t.at("bucket_keys");
  }
  static std::uint64_t tile_of(const Tuning& t) { return std::uint64_t{t.at("local_size")} * t.at("keys"); }

  bool is_small(const Tuning& t) const {
    return n_ <= capacity_of(t) ||
           (n_ * key_bytes_ <= kSmallBytes &&
            n_ <=
                std::min<std::uint64_t>(kSmallGroups, t.at("bucket_local_size") / 8) * (capacity_of(t) / 3));
  }

  std::size_t level_count(const Tuning& t) const { return is_small(t) ? 0 : levels_for(t).size(); }

  Tuning fitted(const RadixShape& shape) const {
    const std::uint32_t lanes = case_.pinned("lanes").value_or(lanes_.best());
    Tuning tuning = case_.pins;
    tuning.insert({{"lanes", lanes},
                   {"bucket_local_size", fit_local_size(device_, shape.bucket_local_size, lanes > 1)},
                   {"bucket_keys", shape.bucket_keys}});
    if (shape.half_bins) {
      tuning.emplace("half_bins", 1);
    }
    shrink(tuning, "bucket_local_size", [&] { return bucket_bytes(tuning); });
    if (!is_small(tuning)) {
      tuning.insert({{"local_size", fit_local_size(device_, shape.local_size, lanes > 1)},
                     {"keys", shape.tile_bytes / key_bytes_},
                     {"bins", static_cast<std::uint32_t>(std::min<std::uint64_t>(
                                  shape.bins, std::bit_floor(shared_limit() / 40)))}});
      shrink(tuning, "local_size", [&] { return partition_bytes(tuning); });
    }
    return tuning;
  }

  /// Halves a workgroup until its shared memory fits, with room for the lanes to be emulated.
  template <typename Bytes>
  void shrink(Tuning& t, const std::string& key, const Bytes& bytes) const {
    while (!case_.pinned(key) && t.at(key) > std::max(t.at("lanes"), 32U) &&
           bytes() + emulation_bytes(t, key) > shared_limit()) {
      t.at(key) /= 2;
    }
  }

  std::uint64_t emulation_bytes(const Tuning& t, const std::string& key) const {
    return t.at("lanes") == lanes_.best() ? 0 : std::uint64_t{4} * t.at(key);
  }

  static std::uint64_t team_bytes(const Tuning& t, const std::string& key) {
    return std::uint64_t{8} * t.at(key) / t.at("lanes") + kLooseSharedBytes;
  }

  std::uint64_t partition_bytes(const Tuning& t) const {
    return tile_of(t) * key_bytes_ + std::uint64_t{t.at("bins")} * (key_bytes_ + 12) +
           team_bytes(t, "local_size");
  }

  std::uint64_t bucket_bytes(const Tuning& t) const {
    return capacity_of(t) * key_bytes_ + 4 * bucket_bins(t) + team_bytes(t, "bucket_local_size");
  }

  static std::uint64_t bucket_bins(const Tuning& t) {
    return std::bit_floor(capacity_of(t) + capacity_of(t) / 4) >>
           (t.contains("half_bins") ? t.at("half_bins") : 0);
  }

  gpu::Kernel bucket_kernel(Plan& plan, const std::string& name) const {
    const Tuning& t = plan.tuning;
    const bool reads_pairs = sorts_pairs() && name == "small";
    return lanes_.kernel(
        plan, shader("radix/" + name), t.at("bucket_local_size"),
        {kLogNetworkKeys, t.at("bucket_keys"), narrow(bucket_bins(t)), reads_pairs, sorts_pairs()},
        bucket_bytes(t));
  }

  gpu::Kernel partition_kernel(Plan& plan, const std::string& name, bool first_level) const {
    const Tuning& t = plan.tuning;
    if (t.at("keys") * key_bytes_ % 16 != 0 || tile_of(t) < t.at("bins")) {
      throw Unsupported(
          "keys must fill whole vectors of 16 bytes, and a tile must have a key for each of the bins");
    }
    return lanes_.kernel(plan, shader("radix/" + name), t.at("local_size"),
                         {kLogNetworkKeys, t.at("keys"), t.at("bins"), sorts_pairs() && first_level, false},
                         partition_bytes(t));
  }

  /// As few levels as can leave buckets that fit a workgroup, with the bins shared evenly among them.
  std::vector<RadixConstants> levels_for(const Tuning& t) const {
    const auto capacity = static_cast<double>(capacity_of(t));
    const double wanted = capacity * capacity / with_margin(capacity);
    const double most = t.at("bins");
    double buckets = static_cast<double>(n_) / wanted;
    // Splitters make less even buckets, so the last of several levels keeps some of its bins in reserve.
    const int count =
        buckets < most ? 1 : static_cast<int>(std::ceil(std::log(kReserve * buckets) / std::log(most)));
    std::vector<RadixConstants> levels(count);
    for (int i = 0; i + 1 < count; ++i) {
      RadixConstants& level = levels[i];
      const double even =
          std::max(std::pow(buckets, 1.0 / (count - i)), kReserve * buckets / std::pow(most, count - i - 1));
      level.stride = narrow(static_cast<std::uint64_t>(std::clamp(std::ceil(even), 2.0, most)));
      level.limit = narrow(2 * n_ / level.stride / level.segments);
      buckets /= level.stride;
      const std::uint32_t children = level.segments * level.stride;
      levels[i + 1] = {.segments = children,
                       .first_segment = level.first_bucket,
                       .first_bucket = level.first_bucket + children};
    }
    levels.back().stride =
        narrow(static_cast<std::uint64_t>(std::min(most, (count == 1 ? 2 : 4) * buckets + 2)));
    levels.back().wanted = narrow(static_cast<std::uint64_t>(wanted));
    levels.back().limit = narrow(capacity_of(t));
    return levels;
  }

  void plan_levels(Plan& plan, const gpu::Buffer& input, const gpu::Buffer& output) const {
    std::vector<RadixConstants> levels = levels_for(plan.tuning);
    const std::uint64_t tile = tile_of(plan.tuning);
    std::uint32_t words = 0;
    for (RadixConstants& level : levels) {
      const std::uint32_t counters = level.segments * level.stride;
      level.first_count = std::exchange(words, words + counters);
      level.first_cursor = std::exchange(words, words + counters);
      level.first_owner = std::exchange(words, narrow(words + n_ / tile + level.segments));
    }
    const gpu::Buffer& tables = plan.allocate(device_, std::uint64_t{4} * words);
    tables.fill(0);
    const RadixConstants& last = levels.back();
    const gpu::Buffer& buckets = plan.allocate(
        device_, (last.first_bucket + std::uint64_t{last.segments} * last.stride) * sizeof(Bucket));
    buckets.fill(0);
    buckets.write<Bucket>(1, [&](std::uint64_t /*first*/, std::span<Bucket> all_keys) {
      all_keys[0] = {.high = ~std::uint64_t{0}, .end = narrow(n_)};
    });
    const gpu::Buffer* spare = levels.size() > 1 ? &plan.allocate(device_, input.bytes()) : nullptr;

    const gpu::Buffer* source = &input;
    std::uint64_t size = n_;  // of the largest segment, if the keys are uniform
    for (std::size_t i = 0; i < levels.size(); ++i) {
      RadixConstants level = levels[i];
      const gpu::Buffer* target = (levels.size() - i) % 2 == 1 ? &output : spare;
      const auto add = [&](const std::string& name, std::uint64_t groups, const std::string& phase) {
        plan.operation.push_back({partition_kernel(plan, name, i == 0),
                                  groups,
                                  level,
                                  {source, target, &buckets, &tables},
                                  fmt::format("{} {}", phase, i + 1)});
      };
      size = i == 0 ? n_ : static_cast<std::uint64_t>(with_margin(static_cast<double>(n_) / level.segments));
      const std::uint64_t tiles = divide_up(size, tile);
      const auto each = std::clamp<std::uint64_t>(n_ / tile / kCountingGroups, 1, kMostTilesCounted);
      level.groups = narrow(divide_up(tiles, each));
      add("count", std::uint64_t{level.segments} * level.groups, "count");
      level.again = 1;
      add("count", std::uint64_t{level.segments} * level.groups, "recount");
      level.groups = narrow(n_ / tile + level.segments);
      add("scatter", level.groups, "scatter");
      source = target;
    }
    RadixConstants finish = last;
    finish.groups = narrow(std::min<std::uint64_t>(size / last.wanted + 1, last.stride));
    plan.operation.push_back({bucket_kernel(plan, "finish"),
                              std::uint64_t{finish.segments} * finish.groups,
                              finish,
                              {&output, &output, &buckets, &input},
                              "buckets"});
  }
};

}  // namespace

std::unique_ptr<SortKernels> radix_kernels(gpu::Device& device, const Case& c) {
  return std::make_unique<RadixKernels>(device, c);
}

}  // namespace vkbench::benchmarks
