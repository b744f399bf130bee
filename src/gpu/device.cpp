#include "gpu/device.h"

#include <algorithm>
#include <map>
#include <set>

#include "gpu/bringup/subgroup_probe.h"
#include "gpu/submission/commands.h"
#include "support/clock.h"
#include "support/error.h"

namespace vkbench::gpu {
namespace {

/// Gives a flag a value until the end of the scope.
class Setting {
 public:
  Setting(bool& flag, bool value) : flag_(flag), earlier_(std::exchange(flag, value)) {}
  Setting(const Setting&) = delete;
  Setting& operator=(const Setting&) = delete;
  ~Setting() { flag_ = earlier_; }

 private:
  bool& flag_;
  bool earlier_;
};

struct QueuePlace {
  std::uint32_t family;
  std::uint32_t index;
};

/// Takes from each family in turn, since families are often separate engines.
std::vector<QueuePlace> place_queues(const Adapter& adapter, std::uint32_t wanted) {
  std::vector<QueuePlace> places;
  for (std::uint32_t index = 0; index < wanted; ++index) {
    for (const std::uint32_t family : adapter.compute_families()) {
      if (index < adapter.families[family].queueCount && places.size() < wanted) {
        places.push_back({family, index});
      }
    }
  }
  return places;
}

std::unique_ptr<Api> open(const Adapter& adapter, const std::vector<QueuePlace>& places) {
  std::map<std::uint32_t, std::uint32_t> counts;
  for (const QueuePlace& place : places) {
    ++counts[place.family];
  }
  const std::vector<float> priorities(places.size(), 1.0F);
  std::vector<VkDeviceQueueCreateInfo> queues;
  queues.reserve(counts.size());
  for (const auto& [family, count] : counts) {
    queues.push_back({.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                      .queueFamilyIndex = family,
                      .queueCount = count,
                      .pQueuePriorities = priorities.data()});
  }
  FeatureChain features(adapter.features, true);
  const std::vector<const char*> extensions = extensions_for(adapter.features, adapter.extensions);
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features.head(),
                                .queueCreateInfoCount = static_cast<std::uint32_t>(queues.size()),
                                .pQueueCreateInfos = queues.data(),
                                .enabledExtensionCount = static_cast<std::uint32_t>(extensions.size()),
                                .ppEnabledExtensionNames = extensions.data()};
  return std::make_unique<Api>(adapter.physical, info);
}

}  // namespace

Device::Device(Adapter adapter, const DeviceOptions& options)
    : adapter_(std::move(adapter)),
      timeout_(options.timeout),
      api_(open(adapter_, place_queues(adapter_, options.queues))),
      pipelines_(*api_, adapter_, options.pipelines),
      fence_(make_fence()) {
  for (const QueuePlace& place : place_queues(adapter_, options.queues)) {
    queues_.push_back(std::make_shared<Queue>(*api_, place.family, place.index));
  }
}

std::vector<std::uint32_t> Device::families_in_use() const {
  std::set<std::uint32_t> families;
  for (const auto& queue : queues_) {
    families.insert(queue->family());
  }
  return {families.begin(), families.end()};
}

std::vector<std::shared_ptr<Queue>> Device::acquire_queues(std::size_t count) {
  if (count > queues_.size()) {
    throw Unsupported(std::to_string(count) + " queues exceed the device's " +
                      std::to_string(queues_.size()));
  }
  std::vector<std::shared_ptr<Queue>> queues = queues_;
  std::stable_sort(queues.begin() + 1, queues.end(),
                   [](const auto& a, const auto& b) { return a.use_count() < b.use_count(); });
  queues.resize(count);
  return queues;
}

std::shared_ptr<void> Device::count_allocation() const {
  require_within(allocations_.use_count(), "an allocation count of",
                 adapter_.limits().maxMemoryAllocationCount, "maxMemoryAllocationCount");
  return allocations_;
}

double Device::run(const Commands& commands, bool poll) {
  const WallClock clock;
  queue().submit({.commands = commands.buffers(), .fence = &fence_});
  fence_.wait(poll);
  const double seconds = clock.seconds();
  fence_.reset();
  return seconds;
}

void Device::run(const std::function<void(Commands&)>& record) { run(Commands(*this, queue(), record)); }

Buffer& Device::staging(Memory kind, std::uint64_t turn) {
  return staging_.try_emplace({kind, turn % 2}, *this, kStagingBytes, kind).first->second;
}

void Device::rehearse(const std::function<void()>& plan) {
  const Setting setting(rehearsing_, true);
  plan();
}

std::uint32_t Device::subgroup_width() {
  if (!subgroup_width_) {
    const Setting setting(rehearsing_, false);
    subgroup_width_ = probe_subgroup_width(*this);
  }
  return *subgroup_width_;
}

}  // namespace vkbench::gpu
