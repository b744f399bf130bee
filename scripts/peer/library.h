// NVIDIA's libraries behind an interface that needs no CUDA header.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace vkbench::peer {

std::string device_name();
std::string cuda_version();

class DeviceBytes {
 public:
  explicit DeviceBytes(std::uint64_t size);

  void* get() const { return memory_.get(); }
  void write(std::uint64_t offset, const void* from, std::size_t size) const;
  void read(std::uint64_t offset, void* to, std::size_t size) const;
  void poison() const;

 private:
  std::uint64_t size_;
  std::shared_ptr<void> memory_;
};

/// Queues one whole operation. It owns its scratch memory.
using Operation = std::function<void()>;

/// The device's seconds for the operation, which is queued in full before any of it starts.
double time_on_device(const Operation& operation);

Operation saxpy(float a, const DeviceBytes& x, const DeviceBytes& y, std::uint64_t n);
Operation copy(const DeviceBytes& input, const DeviceBytes& output, std::uint64_t bytes);
Operation scan(const std::string& type, const DeviceBytes& input, const DeviceBytes& output, std::uint64_t n);

/// `algorithm` is "radix" or "merge". Pairs are held as CUB wants them: all keys, and then all values.
Operation sort(const std::string& algorithm, const std::string& type, const DeviceBytes& input,
               const DeviceBytes& output, std::uint64_t n);

}  // namespace vkbench::peer
