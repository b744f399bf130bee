// The tunings of the radix variant that are worth a try, cut down to what the device has.
#include <algorithm>
#include <array>

#include "suites/sort/radix_layout.h"
#include "support/error.h"
#include "workload/lanes.h"

namespace vkbench::sort {
namespace {

struct GroupShape {
  std::uint32_t local_size;
  std::uint32_t keys;
};

struct LevelShape {
  std::uint32_t words;  // of a record, with its position and any value that travels with it
  GroupShape tile;
  std::uint32_t bins = 256;
  GroupShape sample;
  GroupShape bucket;
  bool half_bins = false;
};

/// The first shape for each record is the one for phones, which have few registers.
constexpr auto kLevelShapes = std::to_array<LevelShape>({
    {.words = 1, .tile = {256, 8}, .sample = {512, 7}, .bucket = {256, 9}},
    {.words = 1, .tile = {256, 16}, .sample = {512, 7}, .bucket = {256, 11}},
    {.words = 1, .tile = {256, 16}, .sample = {512, 15}, .bucket = {256, 15}, .half_bins = true},
    {.words = 1, .tile = {512, 12}, .bins = 512, .sample = {512, 15}, .bucket = {512, 11}, .half_bins = true},
    {.words = 2, .tile = {256, 8}, .sample = {512, 5}, .bucket = {256, 7}},
    {.words = 2, .tile = {256, 12}, .sample = {512, 9}, .bucket = {256, 9}},
    {.words = 2, .tile = {512, 8}, .bins = 512, .sample = {512, 9}, .bucket = {256, 13}},
    {.words = 3, .tile = {256, 6}, .sample = {512, 5}, .bucket = {256, 5}},
    {.words = 3, .tile = {256, 12}, .sample = {512, 9}, .bucket = {256, 7}},
    {.words = 3, .tile = {256, 12}, .sample = {512, 9}, .bucket = {256, 11}, .half_bins = true},
    {.words = 5, .tile = {256, 4}, .sample = {512, 5}, .bucket = {256, 5}},
    {.words = 5, .tile = {256, 8}, .sample = {512, 5}, .bucket = {256, 7}},
});

struct OneDispatchShape {
  std::uint32_t groups;
  GroupShape bucket;
};

constexpr std::array<OneDispatchShape, 4> kOneDispatchShapes{{{.groups = 32, .bucket = {256, 5}},
                                                              {.groups = 128, .bucket = {512, 5}},
                                                              {.groups = 128, .bucket = {512, 9}},
                                                              {.groups = 128, .bucket = {1024, 3}}}};

/// Between these sizes, one dispatch and levels are both worth a try.
constexpr std::uint64_t kMostInOneDispatch = 1U << 16U;
constexpr std::uint64_t kFewestInLevels = 1U << 15U;

/// Fewer values than this stay in the cache, and are quicker to fetch at the end than to carry.
constexpr std::uint64_t kFewestCarried = 2'000'000;

class Candidates {
 public:
  Candidates(gpu::Device& device, const Case& c, std::uint32_t lanes, std::uint64_t scratch_limit)
      : device_(device),
        case_(c),
        lanes_(c.pinned("lanes").value_or(lanes)),
        emulates_(lanes_ != lanes),
        scratch_limit_(scratch_limit) {}

  std::vector<Tuning> all() const {
    std::vector<Tuning> tunings;
    const std::uint64_t n = *case_.n;
    const std::optional<std::uint32_t> groups = case_.pinned("groups");
    if (groups ? *groups == 0 : n >= kFewestInLevels) {
      const bool carries = type_.pairs && case_.pinned("carry").value_or(n >= kFewestCarried ? 1 : 0) == 1;
      const std::uint32_t words = type_.key_words + (type_.pairs ? 1 : 0) + (carries ? type_.key_words : 0);
      for (const LevelShape& shape : kLevelShapes) {
        if (shape.words == words) {
          tunings.push_back(in_levels(shape, carries));
        }
      }
    }
    if (groups ? *groups > 0 : n <= kMostInOneDispatch) {
      for (const OneDispatchShape& shape : kOneDispatchShapes) {
        tunings.push_back(in_one_dispatch(shape));
      }
    }
    return tunings;
  }

 private:
  Tuning in_one_dispatch(const OneDispatchShape& shape) const {
    Tuning tuning = case_.pins;
    tuning.insert({{"lanes", lanes_}, {"groups", shape.groups}, {"half_bins", 1}});
    fit(tuning, "bucket_", shape.bucket, &RadixTuning::bucket);
    return tuning;
  }

  Tuning in_levels(const LevelShape& shape, bool carries) const {
    Tuning tuning = case_.pins;
    tuning.insert({{"lanes", lanes_},
                   {"groups", 0},
                   {"bins", shape.bins},
                   {"carry", carries ? 1 : 0},
                   {"room", kRoomPercent},
                   {"oversampling", 40},
                   {"fill", 66},
                   {"half_bins", shape.half_bins ? 1 : 0}});
    fit(tuning, "", shape.tile, &RadixTuning::tile);
    fit(tuning, "sample_", shape.sample, &RadixTuning::sample);
    fit(tuning, "bucket_", shape.bucket, &RadixTuning::bucket);
    // A single level waits for its one sample and its largest bucket, and its one buffer can have more room.
    Tuning single = case_.pins;
    single.insert({{"room", 300}, {"oversampling", 24}, {"fill", 50}});
    single.insert(tuning.begin(), tuning.end());
    if (has_memory_for(single) && RadixLayout(type_, *case_.n, {single}).levels.size() == 1) {
      return single;
    }
    // Each step saves memory and costs time. The last needs none to spare.
    for (const auto& [key, value] : {std::pair{"room", 188U}, {"room", 0U}, {"carry", 0U}}) {
      if (!case_.pinned(key) && !has_memory_for(tuning)) {
        tuning.at(key) = value;
      }
    }
    return tuning;
  }

  /// Sets a kernel's shape, and makes it smaller until its shared memory fits.
  void fit(Tuning& tuning, const std::string& prefix, GroupShape shape,
           RadixGroup (RadixTuning::*group)() const) const {
    const std::string size = prefix + "local_size";
    const std::string keys = prefix + "keys";
    tuning.insert({{size, fit_local_size(device_, shape.local_size, lanes_ > 1)}, {keys, shape.keys}});
    const auto fits = [&] {
      return (RadixTuning{tuning}.*group)().shared_bytes(type_, lanes_) +
                 (emulates_ ? 4 * tuning.at(size) : 0) <=
             device_.adapter().limits().maxComputeSharedMemorySize;
    };
    const auto shrink = [&](const std::string& key, std::uint32_t least, const auto& smaller) {
      while (!fits() && !case_.pinned(key) && tuning.at(key) > least) {
        tuning.at(key) = smaller(tuning.at(key));
      }
    };
    const auto halved = [](std::uint32_t value) { return value / 2; };
    shrink(size, std::max(lanes_, 128U), halved);
    shrink(keys, 4, [](std::uint32_t value) { return value - 2; });
    shrink(size, std::max(lanes_, 32U), halved);
  }

  bool has_memory_for(const Tuning& tuning) const {
    try {
      RadixLayout(type_, *case_.n, {tuning}).require_fit(device_.adapter(), scratch_limit_);
      return true;
    } catch (const Unsupported&) {
      return false;
    }
  }

  gpu::Device& device_;
  const Case& case_;
  SortType type_ = sort_type(case_.type.name);
  std::uint32_t lanes_;
  bool emulates_;
  std::uint64_t scratch_limit_;
};

}  // namespace

std::vector<Tuning> radix_candidates(gpu::Device& device, const Case& c, std::uint32_t lanes,
                                     std::uint64_t scratch_limit) {
  return Candidates(device, c, lanes, scratch_limit).all();
}

}  // namespace vkbench::sort
