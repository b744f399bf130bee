#include "suites/bandwidth/bandwidth.h"

#include "suites/registry.h"

namespace vkbench::bandwidth {

Benchmark benchmark() {
  return {.name = "bandwidth",
          .summary = "Memory: caches, device and shared memory, transfers, latency and atomics",
          .example = "vkbench bandwidth --variant read -n 2^12..2^28",
          .variants = {read(), write(), copy(), shared(), upload(), download(), latency(), atomic()}};
}

}  // namespace vkbench::bandwidth
