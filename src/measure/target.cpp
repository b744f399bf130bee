#include "measure/target.h"

#include <fmt/format.h>

#include "measure/instruments/host.h"
#include "support/error.h"
#include "support/text.h"

namespace vkbench::measure {
namespace {

/// Staging and the harness's own buffers.
constexpr std::uint64_t kOverheadBytes = 5 * gpu::kStagingBytes;

}  // namespace

Target::Target(std::optional<gpu::Adapter> adapter, gpu::DeviceOptions options)
    : adapter_(std::move(adapter)), options_(std::move(options)) {
  if (adapter_) {
    try {
      device_ = std::make_unique<InstrumentedDevice>(*adapter_, options_);
    } catch (const gpu::Error& error) {
      throw NoDevice(fmt::format("cannot open {}: {}", adapter_->name(), error.what()));
    }
    device_memory_ = gpu::available_device_memory(*adapter_);
  }
  host_memory_ = available_host_memory();
}

InstrumentedDevice* Target::device_for(const Job& job) {
  if (job.on_device() && !device_) {
    device_ = std::make_unique<InstrumentedDevice>(*adapter_, options_);
  }
  return job.on_device() ? device_.get() : nullptr;
}

Needs Target::needs_of(const Job& job) const {
  Needs needs = job.what.variant->needs(job.what);
  if (!needs.takes_spare(device_memory_)) {
    needs.spare_device_bytes = 0;
  }
  if (job.on_device() && adapter_->type() != "discrete") {
    needs.host_bytes += needs.device_bytes;
  }
  return needs;
}

void Target::require_room(const Job& job) const {
  const Needs needs = needs_of(job);
  const auto require = [&](std::uint64_t bytes, std::uint64_t available, const char* kind) {
    const std::uint64_t total =
        (job.side ? 2 : 1) * bytes + kOverheadBytes + (job.what.cold ? kBallastBytes : 0);
    if (total > available) {
      throw Unsupported(fmt::format("it needs {} of {}, and {} is available", bytes_text(total), kind,
                                    bytes_text(available)));
    }
  };
  if (job.on_device()) {
    gpu::require_buffer_size(*adapter_, needs.largest_buffer);
    require(needs.device_bytes, device_memory_, "device memory");
  }
  require(needs.host_bytes, host_memory_, "host memory");
}

bool Target::fits(const Job& job) const {
  if ((!job.on_device() || adapter_->is_software()) && job.what.n > job.what.variant->largest_on_cpu) {
    return false;
  }
  try {
    require_room(job);
    return true;
  } catch (const Unsupported&) {
    return false;
  }
}

bool Target::can_share(const Needs& needs) const {
  return needs.device_bytes <= device_memory_ / 4 && needs.host_bytes <= host_memory_ / 4;
}

void Target::tidy(bool halted) {
  if (device_ && halted) {
    abandoned_ = abandoned_ || device_->api().abandoned;
    device_.reset();
  } else if (device_) {
    device_->pipelines().save_cache();
  }
}

}  // namespace vkbench::measure
