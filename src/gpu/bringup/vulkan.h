// Error checking and ownership for Vulkan calls.
#pragma once

#include <volk.h>

#include <atomic>
#include <cstdint>
#include <stdexcept>
#include <utility>
#include <vector>

namespace vkbench::gpu {

/// A Vulkan call failed. The message names the call and the result.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The device can take no more work, but a new one may.
struct DeviceLost : Error {
  using Error::Error;
};

/// Submitted work did not finish in time. The driver may never return from another call.
struct Hang : Error {
  using Error::Error;
};

/// Throws DeviceLost or Error unless `result` is VK_SUCCESS.
void check(VkResult result, const char* call);

/// Vulkan's two-call enumeration, begun again if the list grows in between.
template <typename T, typename Call>
std::vector<T> enumerate(const char* name, const Call& call, const T& blank = {}) {
  std::vector<T> items;
  VkResult result = VK_INCOMPLETE;
  for (int attempt = 0; attempt < 8 && result == VK_INCOMPLETE; ++attempt) {
    std::uint32_t count = 0;
    check(call(&count, static_cast<T*>(nullptr)), name);
    items.assign(count, blank);
    result = count == 0 ? VK_SUCCESS : call(&count, items.data());
    items.resize(count);
  }
  check(result, name);
  return items;
}

/// Links `next` into the pNext chain of `head`.
template <typename Head, typename Next>
void chain(Head& head, Next& next) {
  next.pNext = const_cast<void*>(head.pNext);
  head.pNext = &next;
}

/// A logical device and its own function table, so that one process can drive several.
struct Api : VolkDeviceTable {
  Api(VkPhysicalDevice physical, const VkDeviceCreateInfo& info);
  Api(const Api&) = delete;
  Api& operator=(const Api&) = delete;
  ~Api();

  VkDevice device = VK_NULL_HANDLE;

  /// Set when submitted work may still be running. Destroying anything could then block or crash,
  /// so every handle is left to the operating system.
  std::atomic<bool> abandoned = false;
};

/// Owns one object of a device.
template <typename T>
class Handle {
 public:
  using Destroy = void(VKAPI_PTR*)(VkDevice, T, const VkAllocationCallbacks*);

  Handle() = default;
  Handle(Api& api, T object, Destroy destroy) : api_(&api), object_(object), destroy_(destroy) {}

  template <typename Create, typename Info>
  Handle(Api& api, const char* call, Create create, const Info& info, Destroy destroy)
      : api_(&api), destroy_(destroy) {
    check(create(api.device, &info, nullptr, &object_), call);
  }

  Handle(Handle&& other) noexcept { *this = std::move(other); }
  Handle& operator=(Handle&& other) noexcept {
    std::swap(api_, other.api_);
    std::swap(object_, other.object_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }

  ~Handle() {
    if (object_ != VK_NULL_HANDLE && !api_->abandoned) {
      destroy_(api_->device, object_, nullptr);
    }
  }

  T get() const { return object_; }
  const T* address() const { return &object_; }

 private:
  Api* api_ = nullptr;
  T object_ = VK_NULL_HANDLE;
  Destroy destroy_ = nullptr;
};

}  // namespace vkbench::gpu
