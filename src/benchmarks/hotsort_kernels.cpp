#include "benchmarks/hotsort_kernels.h"

#include <algorithm>
#include <bit>

#include "support/arithmetic.h"

namespace vkbench::benchmarks {
namespace {

struct Shape {
  std::uint32_t block_bytes;
  std::uint32_t lane_bytes;   // of keys in an invocation's registers while it sorts a block
  std::uint32_t merge_bytes;  // and while it merges
};

const std::vector<Shape> kShapes{
    {16384, 32, 256}, {32768, 64, 256}, {32768, 128, 256}, {16384, 64, 128}, {4096, 16, 128}};

constexpr std::uint32_t kMergeLocalSize = 128;
constexpr std::uint32_t kLeastLogKeys = 3;  // fewer keys in flight would not fill the memory bus

std::uint32_t log_of(std::uint64_t power) { return std::countr_zero(power); }

/// Appends the passes of one sort. Each runs in the opposite direction to the one before, and so starts
/// with the keys that are still in the cache.
struct Passes {
  gpu::Operation& operation;
  std::uint32_t count;
  std::uint32_t padded;
  std::uint32_t block;

  std::uint32_t backward() const { return operation.size() % 2; }

  void on_blocks(const gpu::Kernel& kernel, std::uint64_t keys, bool last,
                 std::vector<const gpu::Buffer*> buffers) {
    struct Constants {
      std::uint32_t count, padded, blocks, backward, linear;
    };
    const auto blocks = static_cast<std::uint32_t>(divide_up(keys, block));
    operation.push_back(
        {kernel, blocks, Constants{count, padded, blocks, backward(), last}, std::move(buffers)});
  }

  /// Merges each span of `width` among the first `keys` until only the levels within a block are left.
  void merge(const std::string& shader, std::uint32_t most_levels, std::uint64_t keys, std::uint64_t width,
             const gpu::Buffer& buffer) {
    struct Constants {
      std::uint32_t padded, columns, log_span, backward;
    };
    for (std::uint64_t span = width; span > block;) {
      // As few passes as may be, with the levels shared evenly among them.
      const std::uint32_t left = log_of(span / block);
      const auto levels = static_cast<std::uint32_t>(divide_up(left, divide_up(left, most_levels)));
      const std::uint32_t log_keys = std::max(levels, std::min({kLeastLogKeys, most_levels, log_of(span)}));
      const gpu::Kernel kernel{shader, kMergeLocalSize, {levels, log_keys, span == width}};
      const auto columns = static_cast<std::uint32_t>(round_up(keys, span) >> log_keys);
      const Constants constants{padded, columns, log_of(span), backward()};
      operation.push_back({kernel, divide_up(columns, kernel.local_size), constants, {&buffer}});
      span >>= levels;
    }
  }
};

}  // namespace

HotsortKernels::HotsortKernels(gpu::Device& device, const Case& c)
    : device_(device),
      type_(c.type),
      n_(*c.n),
      pins_(c.pins),
      lanes_(device, VK_SUBGROUP_FEATURE_SHUFFLE_BIT) {}

std::vector<Tuning> HotsortKernels::candidates() const {
  const auto key_bytes = static_cast<std::uint32_t>(element_bytes(type_));
  const auto pinned_or = [&](const char* key, std::uint32_t value) {
    return pins_.contains(key) ? pins_.at(key) : value;
  };
  const std::uint32_t lanes = pinned_or("lanes", lanes_.best());
  // Emulated lanes need shared memory beside the block.
  const std::uint32_t shared_bytes =
      device_.adapter().limits().maxComputeSharedMemorySize / (lanes == lanes_.best() ? 1 : 2);
  std::vector<Tuning> tunings;
  for (const Shape& shape : kShapes) {
    const std::uint32_t keys = pinned_or("keys", shape.lane_bytes / key_bytes);
    const std::uint64_t block =
        std::min<std::uint64_t>(std::min(shape.block_bytes, shared_bytes) / key_bytes, std::bit_ceil(n_));
    const std::uint64_t wanted = std::max<std::uint64_t>({block / keys, lanes, kLocalSize.least});
    tunings.push_back({{"local_size", fit_local_size(device_, wanted, lanes > 1)},
                       {"lanes", lanes},
                       {"keys", keys},
                       {"merge_keys", shape.merge_bytes / key_bytes}});
  }
  return tunings;
}

void HotsortKernels::plan(Plan& plan, const gpu::Buffer& input, const gpu::Buffer& output) const {
  const std::uint64_t key_bytes = element_bytes(type_);
  const std::uint32_t keys = plan.tuning.at("keys");
  const std::uint32_t block = plan.tuning.at("local_size") * keys;
  const std::uint64_t padded = round_up(n_, std::uint64_t{plan.tuning.at("lanes")} * keys);
  plan.details = {{"padded_to_slabs", static_cast<std::int64_t>(padded)},
                  {"padded_to_blocks", static_cast<std::int64_t>(round_up(n_, block))}};

  const bool in_words = type_ == "u64" && !device_.adapter().has(gpu::Feature::kInt64);
  const std::string type = in_words ? "u32x2" : type_;
  const auto block_kernel = [&](const std::string& name) {
    return lanes_.kernel(plan, "hotsort/" + name + "." + type, {log_of(keys)}, block * key_bytes);
  };

  Passes passes{plan.operation, static_cast<std::uint32_t>(n_), static_cast<std::uint32_t>(padded), block};
  passes.on_blocks(block_kernel("sort_blocks"), padded, padded <= block, {&output, &input});
  for (std::uint64_t width = std::uint64_t{2} * block; width / 2 < padded; width *= 2) {
    // A last span with no upper half is sorted already.
    const std::uint64_t unsorted = padded % width > width / 2 ? padded : padded - padded % width;
    passes.merge("hotsort/merge." + type, log_of(plan.tuning.at("merge_keys")), unsorted, width, output);
    passes.on_blocks(block_kernel("clean_blocks"), unsorted, width >= padded, {&output});
  }
}

}  // namespace vkbench::benchmarks
