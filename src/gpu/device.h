#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "gpu/bringup/adapter.h"
#include "gpu/pipelines/pipelines.h"
#include "gpu/resources/buffer.h"
#include "gpu/submission/queue.h"

namespace vkbench::gpu {

class Commands;

struct DeviceOptions {
  std::uint32_t queues = 1;  // how many to open, if the device has them
  double timeout = 60;       // the longest wait for a submission, in seconds
  PipelineOptions pipelines;
};

/// A logical device with all of its adapter's features enabled.
class Device {
 public:
  Device(Adapter adapter, const DeviceOptions& options);

  const Adapter& adapter() const { return adapter_; }
  Api& api() { return *api_; }
  Pipelines& pipelines() { return pipelines_; }

  /// The queue for uploads, readbacks and timestamps.
  Queue& queue() { return *queues_.front(); }
  std::vector<std::uint32_t> families_in_use() const;

  /// The main queue and then the others, least held first; the caller holds one while it keeps the pointer.
  /// Starting with the main queue keeps a case that needs one on the same, whatever else runs beside it.
  /// Throws Unsupported if there are fewer than `count`.
  std::vector<std::shared_ptr<Queue>> acquire_queues(std::size_t count);

  /// An allocation counts for as long as it keeps this. Throws Unsupported if the device allows no more.
  std::shared_ptr<void> count_allocation() const;

  Fence make_fence() { return {*api_, timeout_}; }

  /// Submits to the main queue and waits. Returns the seconds that the host waited.
  double run(const Commands& commands, bool poll = false);

  /// Records with `record`, then runs.
  void run(const std::function<void(Commands&)>& record);

  /// The two staging buffers of kind kUpload or kReadback in turn, each allocated on first use.
  Buffer& staging(Memory kind, std::uint64_t turn);

  /// Calls `plan`, during which buffers get no memory and ignore what is written to them. So a case can say
  /// which kernels it will need without the cost of its data. None of those buffers may outlive the call.
  void rehearse(const std::function<void()>& plan);
  bool rehearsing() const { return rehearsing_; }

  /// The lanes in a subgroup as a kernel counts them, or 0 if kernels cannot rely on subgroups here.
  std::uint32_t subgroup_width();

 private:
  Adapter adapter_;
  double timeout_;
  std::unique_ptr<Api> api_;
  std::vector<std::shared_ptr<Queue>> queues_;
  Pipelines pipelines_;
  Fence fence_;
  std::shared_ptr<void> allocations_ = std::make_shared<int>();
  std::map<std::pair<Memory, std::uint64_t>, Buffer> staging_;
  std::optional<std::uint32_t> subgroup_width_;
  bool rehearsing_ = false;
};

}  // namespace vkbench::gpu
