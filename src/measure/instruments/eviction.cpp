#include "measure/instruments/eviction.h"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "support/arithmetic.h"
#include "workload/source.h"

namespace vkbench::measure {
namespace {

Source<std::uint64_t> noise() {
  return computed<std::uint64_t>([](std::uint64_t i) { return random_bits(0, i); });
}

std::uint64_t ballast_bytes(const gpu::Adapter& adapter) {
  // A phone's caches are a few megabytes, and its memory is slow and scarce.
  const std::uint64_t wanted = adapter.type() == "discrete" ? kBallastBytes : kBallastBytes / 2;
  return std::min<std::uint64_t>(wanted, adapter.limits().maxStorageBufferRange);
}

}  // namespace

DeviceEvictor::DeviceEvictor(gpu::Device& device)
    : device_(device),
      ballast_(device, ballast_bytes(device.adapter())),
      sink_(device, sizeof(std::uint32_t)),
      commands_(device, device.queue(), [&](gpu::Commands& commands) {
        const gpu::Kernel kernel{"common/evict", 128};
        const auto vectors = static_cast<std::uint32_t>(ballast_.bytes() / 16);
        commands.run({{.kernel = kernel,
                       .groups = divide_up(vectors, kernel.local_size),
                       .constants = vectors,
                       .buffers = {&ballast_, &sink_}}});
      }) {
  ballast_.write(ballast_.bytes() / sizeof(std::uint64_t), noise());
}

void evict_host_caches() {
  static const std::vector<std::uint64_t> ballast = [] {
    std::vector<std::uint64_t> words(kBallastBytes / sizeof(std::uint64_t));
    noise()(0, words);
    return words;
  }();
  // On every core, since each has caches of its own.
  static std::atomic<std::uint64_t> sink;
  for_ranges(ballast.size(), [](std::size_t begin, std::size_t end) {
    sink += std::accumulate(ballast.data() + begin, ballast.data() + end, std::uint64_t{0});
  });
}

}  // namespace vkbench::measure
