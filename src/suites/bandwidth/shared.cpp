#include <numeric>

#include "suites/bandwidth/bandwidth.h"
#include "workload/checks.h"
#include "workload/inputs.h"
#include "workload/lanes.h"

namespace vkbench::bandwidth {
namespace {

constexpr std::uint32_t kMostSharedGroups = 1U << 15U;
constexpr std::uint32_t kWidestSharedGroup = 512;  // unless a wider one is pinned

class SharedReads final : public Workload {
 public:
  SharedReads(gpu::Device& device, const Case& c)
      : device_(device), case_(c), table_(4 * kVectors), source_(device, 16 * kVectors) {
    scan_input<Word>(c.seed)(0, table_);
    source_.write(table_.size(), from_vector(table_));
  }

  std::vector<Tuning> candidates() const override {
    return {{{"local_size", fit_local_size(device_, 256)}, {"groups", 1}},
            {{"local_size", fit_local_size(device_, kWidestSharedGroup)}, {"groups", 1}}};
  }

  std::optional<Tuning> doubled(const Tuning& tuning) const override {
    return with_double(case_, tuning, "groups", kMostSharedGroups);
  }

  Plan plan(const Tuning& tuning) override {
    struct Constants {
      std::uint32_t steps, groups;
    };
    const std::uint64_t invocations = std::uint64_t{tuning.at("groups")} * tuning.at("local_size");
    Plan plan{.tuning = tuning, .work = invocations * kSteps * kLoads * 16, .working_set = source_.bytes()};
    plan.on_device().operation = {
        {.kernel = {.shader = "bandwidth/shared",
                    .local_size = tuning.at("local_size"),
                    .constants = {},
                    .shared_bytes = source_.bytes()},
         .groups = tuning.at("groups"),
         .constants = Constants{kSteps, tuning.at("groups")},
         .buffers = {&source_, &plan.allocate(device_, sizeof(Word) * invocations)}}};
    return plan;
  }

  void reset(const Plan& plan) override { plan.scratch.front()->fill(kPoison); }

  Mismatch verify(const Plan& plan) override {
    std::vector<Word> sums(plan.tuning.at("local_size"));
    for (std::size_t thread = 0; thread < sums.size(); ++thread) {
      for (std::size_t i = 0; i < std::size_t{kSteps} * kLoads; ++i) {
        const Word* vector = &table_[4 * ((thread + 33 * (i / kLoads)) % (kVectors / 2) +
                                          i % kLoads * (kVectors / 2 / kLoads))];
        sums[thread] = std::accumulate(vector, vector + 4, sums[thread]);
      }
    }
    const gpu::Buffer& output = *plan.scratch.front();
    return check_equal(computed<Word>([&](std::uint64_t i) { return sums[i % sums.size()]; }),
                       reader<Word>(output, output.bytes() / sizeof(Word)));
  }

 private:
  // As in the shader. The steps are not a whole turn of the table, which would give every invocation the same
  // sum.
  static constexpr std::size_t kVectors = 1024;
  static constexpr std::uint32_t kLoads = 8;
  static constexpr std::uint32_t kSteps = 500;

  gpu::Device& device_;
  Case case_;
  std::vector<Word> table_;
  gpu::Buffer source_;
};

}  // namespace

Variant shared() {
  return {.name = "shared",
          .metric = {.unit = "B/s", .may_fit_cache = true, .shows_working_set = true},
          .types = {kU32},
          .parameters = {kLocalSize, {.name = "groups", .most = kMostSharedGroups}},
          .takes_size = false,
          .needs =
              [](const Case& c) {
                const std::uint64_t bytes =
                    sizeof(Word) * c.pinned("local_size").value_or(kWidestSharedGroup) * kMostSharedGroups;
                return Needs{.largest_buffer = bytes, .device_bytes = bytes + bytes / 64};
              },
          .create = create<SharedReads>()};
}

}  // namespace vkbench::bandwidth
