// The dispatches of the radix variant, which docs/sort.md describes.
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "suites/sort/radix_layout.h"
#include "suites/sort/sort_kernels.h"
#include "support/error.h"

namespace vkbench::sort {
namespace {

/// As in shaders/sort/radix/arrays.glsl.
struct RadixConstants {
  std::uint32_t level, groups, first_segment, first_bucket, first_tile, first_counter;
  std::uint32_t wanted, most_bins, oversampling, tile_size, room;
  std::uint32_t side_source, side_target, reads_input, sign_flip, negative_flip;
};

/// The second scatter seldom has work, so it has no more workgroups than these, or than the segments.
constexpr std::uint64_t kRescueGroups = 256;

std::uint32_t narrow(std::uint64_t value) { return static_cast<std::uint32_t>(value); }

class RadixKernels final : public SortKernels {
 public:
  using SortKernels::SortKernels;

  std::vector<Tuning> candidates() const override {
    return radix_candidates(device_, case_, lanes_.best(), scratch_limit_);
  }

  void plan(Plan& plan, const gpu::Buffer& input, const gpu::Buffer& output) const override {
    const RadixTuning tuning{plan.tuning};
    std::uint64_t scratch_bytes = 0;
    if (tuning.groups() > 0) {
      plan_one_dispatch(plan, input, output);
    } else {
      const RadixLayout layout(type_, n_, tuning);
      layout.require_fit(device_.adapter(), scratch_limit_);
      plan_levels(plan, layout, input, output);
      scratch_bytes = layout.total_bytes();
    }
    plan.details["scratch_bytes"] = static_cast<std::int64_t>(scratch_bytes);
    plan.working_set += scratch_bytes;
  }

  /// How well the samples of the last operation split the keys.
  results::Fields findings(const Plan& plan) const override {
    if (plan.scratch.empty()) {
      return {};
    }
    const RadixLayout layout(type_, n_, {plan.tuning});
    const gpu::Buffer& tables = *plan.scratch.front();
    std::array<radix_tables::Level, radix_tables::kMostLevels> levels{};
    tables.read<radix_tables::Beginning>(
        1, [&](std::uint64_t /*first*/, auto beginning) { levels = beginning[0].levels; });
    const RadixLevel& last = layout.levels.back();
    const auto count = std::min<std::uint64_t>(levels.at(layout.levels.size() - 1).buckets, last.buckets);
    std::int64_t largest = 0;
    tables.read<radix_tables::Bucket>(last.first_bucket + count, [&](std::uint64_t first, auto buckets) {
      for (std::size_t i = std::max(last.first_bucket, first) - first; i < buckets.size(); ++i) {
        largest = std::max<std::int64_t>(largest, buckets[i].size);
      }
    });
    const std::int64_t overflowed =
        std::ranges::count_if(levels, [](const radix_tables::Level& level) { return level.to_redo != 0; });
    return {{"largest_bucket", largest}, {"overflowed_levels", overflowed}};
  }

 private:
  gpu::Kernel kernel(Plan& plan, const std::string& name, const RadixGroup& group) const {
    if (group.leaves > group.local_size) {
      throw Unsupported(fmt::format("{} bins need a local_size of as many", group.leaves));
    }
    std::vector<std::uint32_t> constants{group.items, type_.key_words, type_.pairs, group.carries,
                                         group.leaves};
    if (group.own_bins > 0) {
      constants.push_back(group.own_bins);
    }
    return lanes_.kernel(plan, "sort/radix/" + name + (compares_int64() ? ".int64" : ".words"),
                         group.local_size, constants, group.shared_bytes(type_, plan.tuning.at("lanes")));
  }

  void plan_one_dispatch(Plan& plan, const gpu::Buffer& input, const gpu::Buffer& output) const {
    const RadixTuning tuning{plan.tuning};
    const RadixGroup group = tuning.bucket();
    if (n_ > kLargestInOneDispatch) {
      throw Unsupported(fmt::format("groups must be 0 for more than {} keys", kLargestInOneDispatch));
    }
    const RadixConstants constants{
        .groups = n_ <= group.capacity() ? 1 : std::min(std::bit_floor(tuning.groups()), group.leaves),
        .wanted = narrow(n_),
        .reads_input = 1,
        .sign_flip = type_.sign_flip,
        .negative_flip = type_.negative_flip};
    plan.on_device().operation = {{.kernel = kernel(plan, "small", group),
                                   .groups = constants.groups,
                                   .constants = constants,
                                   .buffers = {&input, &output, &input, &input},
                                   .phase = "sort"}};
  }

  /// The seed is not the case's: an input could be made against samples that anyone can foresee.
  const gpu::Buffer& make_tables(Plan& plan, const RadixLayout& layout) const {
    const gpu::Buffer& tables = plan.allocate(device_, layout.table_bytes);
    tables.fill(0);
    tables.write<radix_tables::Beginning>(1, [&](std::uint64_t /*first*/, auto beginning) {
      beginning[0] = {.seed = std::random_device()(), .root = {.size = narrow(n_)}};
    });
    return tables;
  }

  void plan_levels(Plan& plan, const RadixLayout& layout, const gpu::Buffer& input,
                   const gpu::Buffer& output) const {
    const RadixTuning tuning{plan.tuning};
    const auto allocate_or = [&](std::uint64_t bytes, const gpu::Buffer& other) {
      return bytes > 0 ? &plan.allocate(device_, bytes) : &other;
    };
    const gpu::Buffer& tables = make_tables(plan, layout);
    const std::array keys{allocate_or(layout.key_bytes[0], output), allocate_or(layout.key_bytes[1], output)};
    const gpu::Buffer* side = allocate_or(layout.side_bytes, input);
    const gpu::Buffer* source = &input;
    RadixConstants constants{.most_bins = layout.most_bins,
                             .tile_size = tuning.tile().capacity(),
                             .room = tuning.room_sixteenths(),
                             .reads_input = 1,
                             .sign_flip = type_.sign_flip,
                             .negative_flip = type_.negative_flip};
    const auto add = [&](const std::string& name, const RadixGroup& group, std::uint64_t groups,
                         const gpu::Buffer* target, const std::string& phase) {
      constants.groups = narrow(groups);
      plan.on_device().operation.push_back({.kernel = kernel(plan, name, group),
                                            .groups = groups,
                                            .constants = constants,
                                            .buffers = {source, target, &tables, side},
                                            .phase = phase});
    };
    for (std::size_t index = 0; index < layout.levels.size(); ++index) {
      const RadixLevel& level = layout.levels[index];
      const std::size_t turn = (layout.levels.size() - 1 - index) % 2;
      constants.level = narrow(index);
      constants.first_segment = narrow(level.first_segment);
      constants.first_bucket = narrow(level.first_bucket);
      constants.first_tile = narrow(level.first_tile);
      constants.first_counter = narrow(level.first_counter);
      constants.wanted = narrow(level.wanted);
      constants.side_target = narrow(layout.first_side_word.at(turn));
      // Only the last level's buckets must fit a workgroup. The others need only stay within their room.
      constants.oversampling =
          std::min(plan.tuning.at("oversampling"), &level == &layout.levels.back() ? ~0U : 24U);
      const bool counts_first = constants.room == 0;
      const auto numbered = [&](const char* phase) { return fmt::format("{} {}", phase, index + 1); };
      add("sample", tuning.sample(), level.segments, &output, numbered("sample"));
      add("scatter", tuning.tile(), level.tiles, keys.at(turn), numbered(counts_first ? "count" : "scatter"));
      add("settle", tuning.tile(),
          counts_first ? level.tiles : std::max(level.segments, std::min(level.tiles, kRescueGroups)),
          keys.at(turn), numbered(counts_first ? "scatter" : "settle"));
      source = keys.at(turn);
      constants.side_source = constants.side_target;
      constants.reads_input = 0;
    }
    add("finish", tuning.bucket(), layout.levels.back().buckets, &output, "buckets");
  }

  SortType type_ = sort_type(case_.type.name);
  std::uint64_t scratch_limit_ = radix_scratch_limit(device_.adapter(), case_);
};

}  // namespace

std::unique_ptr<SortKernels> radix_kernels(gpu::Device& device, const Case& c) {
  return std::make_unique<RadixKernels>(device, c);
}

}  // namespace vkbench::sort
