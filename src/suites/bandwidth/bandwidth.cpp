#include "suites/bandwidth/bandwidth.h"

#include "suites/registry.h"
#include "workload/lanes.h"

namespace vkbench::bandwidth {
namespace {

Needs bandwidth_needs(const Case& c) {
  const std::string& variant = c.variant->name;
  const std::uint64_t bytes =
      variant == "shared"
          ? sizeof(Word) * c.pinned("local_size").value_or(kWidestSharedGroup) * kMostSharedGroups
          : padded_bytes(c);
  const bool crosses = variant == "upload" || variant == "download";
  return {bytes, variant == "copy" ? 2 * bytes : bytes + bytes / 64, crosses ? bytes : bytes / 32};
}

std::unique_ptr<Workload> create_bandwidth(gpu::Device* device, const Case& c) {
  if (c.variant->name == "shared") {
    return shared_workload(*device, c);
  }
  if (c.variant->name == "latency") {
    return chase_workload(*device, c);
  }
  return stream_workload(*device, c);
}

}  // namespace

Benchmark benchmark() {
  const auto stream = [](const char* name, const char* sizes) {
    const std::vector<Parameter> tunings{
        kLocalSize, {.name = "vectors", .most = 16}, {.name = "repeats", .most = 1U << 21U}};
    return Variant{name, Protocol::kDeviceTime, {"u32"}, tunings, sizes, 1U << 20U};
  };
  const auto crossing = [&](const char* name) {
    Variant variant = stream(name, "2^18..2^26:x16");
    variant.parameters.push_back({.name = "transfer", .least = 0, .most = 1});
    return variant;
  };
  const Parameter groups{.name = "groups", .most = kMostSharedGroups};
  return {.name = "bandwidth",
          .summary = "Memory: caches, device and shared memory, transfers, latency",
          .example = "vkbench bandwidth --variant read -n 2^12..2^28",
          .unit = "B/s",
          .variants =
              {stream("read", "2^12..2^28:x4"),
               stream("write", "2^16..2^28:x16"),
               stream("copy", "2^16..2^28:x16"),
               {.name = "shared", .types = {"u32"}, .parameters = {kLocalSize, groups}, .takes_size = false},
               crossing("upload"),
               crossing("download"),
               {"latency", Protocol::kDeviceTime, {"u32"}, {}, "2^12..2^28:x16", 1U << 24U, "loads/s"}},
          .needs = bandwidth_needs,
          .create = create_bandwidth};
}

}  // namespace vkbench::bandwidth
