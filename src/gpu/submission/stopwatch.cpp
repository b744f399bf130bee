#include "gpu/submission/stopwatch.h"

namespace vkbench::gpu {
namespace {

std::uint32_t timestamp_bits(const Adapter& adapter) {
  return adapter.families[adapter.compute_families().front()].timestampValidBits;
}

}  // namespace

std::optional<std::string> lacks_timestamps(const Adapter& adapter) {
  if (timestamp_bits(adapter) == 0) {
    return "the device has no timestamps (timestampValidBits is 0)";
  }
  if (!(adapter.limits().timestampPeriod > 0)) {
    return "the device has no timestamps (timestampPeriod is 0)";
  }
  return std::nullopt;
}

std::uint64_t ticks_between(std::uint64_t start, std::uint64_t end, std::uint32_t valid_bits) {
  return (end - start) & (~std::uint64_t{0} >> (64 - valid_bits));
}

Stopwatch::Stopwatch(Device& device, std::uint32_t laps) : device_(device), lap_count_(laps) {
  Api& api = device.api();
  const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                   .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                   .queryCount = laps + 1};
  pool_ = {api, "vkCreateQueryPool", api.vkCreateQueryPool, info, api.vkDestroyQueryPool};
}

std::vector<std::uint64_t> Stopwatch::laps() const {
  struct Query {
    std::uint64_t time, available;
  };
  std::vector<Query> queries(lap_count_ + 1);
  const Api& api = device_.api();
  // No VK_QUERY_RESULT_WAIT_BIT: the fence has been awaited, and that wait would have no bound.
  const VkResult result = api.vkGetQueryPoolResults(
      api.device, pool(), 0, lap_count_ + 1, queries.size() * sizeof(Query), queries.data(), sizeof(Query),
      VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT);
  if (result != VK_NOT_READY) {
    check(result, "vkGetQueryPoolResults");
  }
  std::vector<std::uint64_t> ticks(lap_count_);
  for (std::uint32_t lap = 0; lap < lap_count_; ++lap) {
    if (queries[lap].available != 0 && queries[lap + 1].available != 0) {
      ticks[lap] = ticks_between(queries[lap].time, queries[lap + 1].time, timestamp_bits(device_.adapter()));
    }
  }
  return ticks;
}

}  // namespace vkbench::gpu
