#include <algorithm>
#include <array>
#include <bit>

#include "suites/sort/sort_kernels.h"
#include "support/arithmetic.h"
#include "support/error.h"
#include "workload/stream.h"

namespace vkbench::sort {
namespace {

struct BlockShape {
  std::uint32_t block_bytes;
  std::uint32_t lane_bytes;   // of keys in an invocation's registers while it sorts a block
  std::uint32_t merge_bytes;  // and while it merges
  std::uint32_t fused_levels;
};

constexpr auto kBlockShapes = std::to_array<BlockShape>(
    {{.block_bytes = 16384, .lane_bytes = 32, .merge_bytes = 256, .fused_levels = 3},
     {.block_bytes = 32768, .lane_bytes = 64, .merge_bytes = 256, .fused_levels = 2},
     {.block_bytes = 32768, .lane_bytes = 128, .merge_bytes = 256, .fused_levels = 1},
     {.block_bytes = 8192, .lane_bytes = 16, .merge_bytes = 128, .fused_levels = 4},
     {.block_bytes = 4096, .lane_bytes = 16, .merge_bytes = 128, .fused_levels = 4},
     {.block_bytes = 32768, .lane_bytes = 64, .merge_bytes = 256, .fused_levels = 1}});

constexpr std::uint32_t kMostKeys = 16;  // more take a second to compile, and gain nothing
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
        {.kernel = kernel,
         .groups = blocks,
         .constants =
             Constants{
                 .count = count, .padded = padded, .blocks = blocks, .backward = backward(), .linear = last},
         .buffers = std::move(buffers),
         .phase = operation.empty() ? "sort blocks" : "clean blocks"});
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
      const gpu::Kernel kernel{
          .shader = shader, .local_size = kMergeLocalSize, .constants = {levels, log_keys, span == width}};
      const auto columns = static_cast<std::uint32_t>(round_up(keys, span) >> log_keys);
      const Constants constants{
          .padded = padded, .columns = columns, .log_span = log_of(span), .backward = backward()};
      operation.push_back({.kernel = kernel,
                           .groups = divide_up(columns, kernel.local_size),
                           .constants = constants,
                           .buffers = {&buffer},
                           .phase = "merge"});
      span >>= levels;
    }
  }
};

class HotsortKernels final : public SortKernels {
 public:
  using SortKernels::SortKernels;

  std::vector<Tuning> candidates() const override {
    const std::uint32_t lanes = case_.pinned("lanes").value_or(lanes_.best());
    // Emulated lanes need shared memory beside the block.
    const std::uint32_t shared_bytes =
        device_.adapter().limits().maxComputeSharedMemorySize / (lanes == lanes_.best() ? 1 : 2);
    std::vector<Tuning> tunings;
    for (const BlockShape& shape : kBlockShapes) {
      const std::uint32_t keys =
          case_.pinned("keys").value_or(std::min(kMostKeys, shape.lane_bytes / key_bytes_));
      const std::uint64_t block =
          std::min<std::uint64_t>(std::min(shape.block_bytes, shared_bytes) / key_bytes_, std::bit_ceil(n_));
      const auto wanted = std::max<std::uint64_t>({block / keys, lanes, kLocalSize.least});
      tunings.push_back({{"local_size", fit_local_size(device_, wanted, lanes > 1)},
                         {"lanes", lanes},
                         {"keys", keys},
                         {"merge_keys", shape.merge_bytes / key_bytes_},
                         {"fused_levels", case_.argument("in_place", 0) == 1 ? 0 : shape.fused_levels}});
    }
    return tunings;
  }

  void plan(Plan& plan, const gpu::Buffer& input, const gpu::Buffer& output) const override {
    const std::uint32_t keys = plan.tuning.at("keys");
    const std::uint32_t block = plan.tuning.at("local_size") * keys;
    const std::uint64_t padded = round_up(n_, std::uint64_t{plan.tuning.at("lanes")} * keys);
    plan.details = {{"padded_to_slabs", static_cast<std::int64_t>(padded)},
                    {"padded_to_blocks", static_cast<std::int64_t>(round_up(n_, block))}};
    const auto block_kernel = [&](const std::string& name, const std::vector<std::uint32_t>& constants) {
      return lanes_.kernel(plan, shader(name), plan.tuning.at("local_size"), constants,
                           std::uint64_t{block} * key_bytes_);
    };

    const std::uint32_t in_place = case_.argument("in_place", 0);
    if (in_place == 1) {
      plan.on_device().before_operation = {stream_dispatch(Move::kCopy, input, output)};
    }
    // Fused passes go back and forth between two buffers, and must end in the output.
    std::uint32_t fused =
        std::min(plan.tuning.at("fused_levels"), log_of(std::bit_ceil(divide_up(padded, block))));
    if (fused > 0 && in_place == 1) {
      throw Unsupported("fused_levels need a second buffer, which a sort in place does not have");
    }
    const std::array buffers{&output, fused > 0 ? &plan.allocate(device_, output.bytes()) : nullptr};
    plan.details["scratch_bytes"] = static_cast<std::int64_t>(fused > 0 ? output.bytes() : 0);

    const bool linear = case_.choice("layout") == "linear";
    Passes passes{.operation = plan.on_device().operation,
                  .count = static_cast<std::uint32_t>(n_),
                  .padded = static_cast<std::uint32_t>(padded),
                  .block = block};
    passes.on_blocks(block_kernel("sort_blocks", {log_of(keys), in_place}), padded, linear && padded <= block,
                     {buffers.at(fused % 2), &input});
    for (std::uint64_t width = std::uint64_t{2} * block; width / 2 < padded; width *= 2) {
      const bool last = linear && width >= padded;
      if (fused > 0) {
        --fused;
        passes.on_blocks(block_kernel("clean_blocks", {log_of(keys), log_of(width / block)}), padded, last,
                         {buffers.at(fused % 2), buffers.at(1 - fused % 2)});
        continue;
      }
      // A last span with no upper half is sorted already.
      const std::uint64_t unsorted = padded % width > width / 2 ? padded : padded - padded % width;
      passes.merge(shader("merge"), log_of(plan.tuning.at("merge_keys")), unsorted, width, output);
      passes.on_blocks(block_kernel("clean_blocks", {log_of(keys), 0}), unsorted, last, {&output, &input});
    }
  }
};

}  // namespace

std::unique_ptr<SortKernels> hotsort_kernels(gpu::Device& device, const Case& c) {
  return std::make_unique<HotsortKernels>(device, c);
}

}  // namespace vkbench::sort
