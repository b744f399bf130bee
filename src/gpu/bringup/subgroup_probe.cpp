#include "gpu/bringup/subgroup_probe.h"

#include <bit>

#include "gpu/submission/commands.h"

namespace vkbench::gpu {

std::uint32_t probe_subgroup_width(Device& device) {
  // Every device runs this many invocations in a group, and none has wider subgroups.
  constexpr std::uint32_t kInvocations = 128;
  if ((device.adapter().subgroup_operations() & VK_SUBGROUP_FEATURE_ARITHMETIC_BIT) == 0) {
    return 0;
  }
  struct Lane {
    std::uint32_t width, index, first_invocation;
  };
  const Kernel kernel{.shader = "common/subgroup_probe",
                      .local_size = kInvocations,
                      .subgroup_operations = VK_SUBGROUP_FEATURE_ARITHMETIC_BIT};
  const Buffer output(device, kInvocations * sizeof(Lane));
  device.run([&](Commands& commands) {
    commands.run({{.kernel = kernel, .groups = 1, .constants = kInvocations, .buffers = {&output}}});
  });

  std::uint32_t width = 0;
  output.read<Lane>(kInvocations, [&](std::uint64_t /*first*/, std::span<const Lane> lanes) {
    width = std::has_single_bit(lanes[0].width) ? lanes[0].width : 0;
    for (std::uint32_t i = 0; i < kInvocations && width != 0; ++i) {
      if (lanes[i].width != width || lanes[i].index != i % width ||
          lanes[i].first_invocation != i - i % width) {
        width = 0;
      }
    }
  });
  return width;
}

}  // namespace vkbench::gpu
