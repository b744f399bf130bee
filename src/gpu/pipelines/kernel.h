// What to run, as plain data. The device builds each kernel's pipeline when it is first needed.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "gpu/bringup/adapter.h"
#include "spirv/module.h"

namespace vkbench::gpu {

class Buffer;

/// The least that Vulkan guarantees, and so the most that a built-in kernel may use.
inline constexpr std::uint32_t kMaxBuffers = 4;
inline constexpr std::uint32_t kMaxConstantBytes = 128;

struct Kernel {
  std::string shader;
  std::uint32_t local_size = 1;          // specialization constant 0
  std::vector<std::uint32_t> constants;  // specialization constants 1 and up
  std::uint64_t shared_bytes = 0;
  VkSubgroupFeatureFlags subgroup_operations = 0;
  std::vector<Feature> features;

  /// A user's shader, which has its own constants, workgroup size and bindings: see user_kernel.h.
  std::shared_ptr<const spirv::Specialized> user;

  /// Without a shader, a dispatch is a transfer command that copies its first buffer to its second.
  /// It has to be alone in its operation.
  bool is_transfer() const { return shader.empty(); }

  bool operator<(const Kernel& other) const { return identity() < other.identity(); }

  /// The rest follows from these.
  std::tuple<const std::string&, std::uint32_t, const std::vector<std::uint32_t>&, const spirv::Module*,
             const spirv::Specialization&>
  identity() const {
    static const spirv::Specialization none;
    return {shader, local_size, constants, user ? user->module.get() : nullptr,
            user ? user->constants : none};
  }
};

/// Push constants, copied from a struct.
class Constants {
 public:
  template <typename T>
  Constants(const T& values) : bytes_(sizeof(T)) {
    static_assert(sizeof(T) <= kMaxConstantBytes && sizeof(T) % 4 == 0);
    std::memcpy(bytes_.data(), &values, sizeof(T));
  }

  explicit Constants(std::vector<std::byte> bytes) : bytes_(std::move(bytes)) {}

  const std::vector<std::byte>& bytes() const { return bytes_; }

 private:
  std::vector<std::byte> bytes_;
};

struct Dispatch {
  Kernel kernel;
  /// A count above the device's limit becomes a 2D grid with a few groups too many: see common/grid.glsl.
  /// A user's shader would not expect that, and is refused.
  std::uint64_t groups;
  Constants constants;
  std::vector<const Buffer*> buffers;        // for the kernel's bindings, in order
  std::string phase = "all";                 // --phases adds up the dispatches that have the same
  std::array<std::uint64_t, 2> depth{1, 1};  // the groups in y and z, for a user's shader
  bool reaches_guards = false;               // only in an audit, and then alone in its commands
};

/// Dispatches that run one after another, each seeing what the earlier ones wrote.
using Operation = std::vector<Dispatch>;

}  // namespace vkbench::gpu
