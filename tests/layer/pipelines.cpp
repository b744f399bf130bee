// Holds shader modules and compute pipelines to what the device offers.
#include <algorithm>
#include <spirv/unified1/spirv.hpp>

#include "tests/layer/faults.h"
#include "tests/layer/hooks.h"
#include "tests/layer/spirv.h"

namespace vkbench::layer {
namespace {

using RequiredSize = VkPipelineShaderStageRequiredSubgroupSizeCreateInfo;
constexpr VkFlags kFullSubgroups = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
constexpr VkFlags kVaryingSize = VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT;

const std::map<std::uint32_t, std::string> kFeatureOf = {
    {spv::CapabilityFloat16, "shaderFloat16"},
    {spv::CapabilityFloat64, "shaderFloat64"},
    {spv::CapabilityInt8, "shaderInt8"},
    {spv::CapabilityInt16, "shaderInt16"},
    {spv::CapabilityInt64, "shaderInt64"},
    {spv::CapabilityInt64Atomics, "shaderBufferInt64Atomics"},
    {spv::CapabilityStorageBuffer8BitAccess, "storageBuffer8BitAccess"},
    {spv::CapabilityUniformAndStorageBuffer8BitAccess, "uniformAndStorageBuffer8BitAccess"},
    {spv::CapabilityStoragePushConstant8, "storagePushConstant8"},
    {spv::CapabilityStorageBuffer16BitAccess, "storageBuffer16BitAccess"},
    {spv::CapabilityUniformAndStorageBuffer16BitAccess, "uniformAndStorageBuffer16BitAccess"},
    {spv::CapabilityStoragePushConstant16, "storagePushConstant16"},
    {spv::CapabilityDotProduct, "shaderIntegerDotProduct"},
    {spv::CapabilityDotProductInputAll, "shaderIntegerDotProduct"},
    {spv::CapabilityDotProductInput4x8Bit, "shaderIntegerDotProduct"},
    {spv::CapabilityDotProductInput4x8BitPacked, "shaderIntegerDotProduct"},
    {spv::CapabilityVulkanMemoryModel, "vulkanMemoryModel"},
    {spv::CapabilityVulkanMemoryModelDeviceScope, "vulkanMemoryModelDeviceScope"}};

void require_enabled(const Device& device, const std::string& feature) {
  if (!device.enabled.contains(feature)) {
    violation("a shader needs " + feature + ", which is not enabled");
  }
}

void check_capability(const Device& device, std::uint32_t capability) {
  if (kFeatureOf.contains(capability)) {
    require_enabled(device, kFeatureOf.at(capability));
  } else if (capability >= spv::CapabilityGroupNonUniform &&
             capability <= spv::CapabilityGroupNonUniformQuad) {
    // These capabilities are numbered in the order of Vulkan's subgroup feature bits.
    const VkFlags operation = 1U << (capability - spv::CapabilityGroupNonUniform);
    if ((device.gpu->shown.subgroup.supportedOperations & operation) == 0) {
      violation("a shader needs subgroup operations that the device lacks: bit " + std::to_string(operation));
    }
  } else if (capability != spv::CapabilityShader && capability != spv::CapabilityMatrix) {
    violation("a shader needs SPIR-V capability " + std::to_string(capability) + ", which no profile offers");
  }
}

void check_module(const Device& device, const Words& module) {
  const std::uint32_t api = VK_API_VERSION_MINOR(device.gpu->shown.properties.apiVersion);
  const std::uint32_t on_1_1 = device.enabled.contains(VK_KHR_SPIRV_1_4_EXTENSION_NAME) ? 4 : 3;
  require_at_most("the minor version of SPIR-V", module.at(1) >> 8U & 0xffU, api == 1 ? on_1_1 : api + 3);
  for (const std::uint32_t capability : capabilities(module)) {
    check_capability(device, capability);
  }
}

VkResult create_module(VkDevice handle, const VkShaderModuleCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkShaderModule* out) {
  Device& device = device_of(handle);
  const std::size_t words = info->codeSize / sizeof(std::uint32_t);
  Words module(info->pCode, info->pCode + words);
  if (device.gpu->profiled) {
    check_module(device, module);
  }
  const VkResult result = device.vkCreateShaderModule(handle, info, allocator, out);
  if (result == VK_SUCCESS) {
    device.modules.add(*out) = std::move(module);
  }
  return result;
}

void destroy_module(VkDevice handle, VkShaderModule module, const VkAllocationCallbacks* allocator) {
  Device& device = device_of(handle);
  device.modules.erase(module);
  device.vkDestroyShaderModule(handle, module, allocator);
}

std::uint64_t invocations(const Workgroup& group) { return group.size[0] * group.size[1] * group.size[2]; }

void check_workgroup(const VkPhysicalDeviceLimits& limits, const Workgroup& group) {
  require_at_most("the workgroup size in x", group.size[0], limits.maxComputeWorkGroupSize[0]);
  require_at_most("the workgroup size in y", group.size[1], limits.maxComputeWorkGroupSize[1]);
  require_at_most("the workgroup size in z", group.size[2], limits.maxComputeWorkGroupSize[2]);
  require_at_most("the invocation count", invocations(group), limits.maxComputeWorkGroupInvocations);
  require_at_most("the shared memory size", group.shared_bytes, limits.maxComputeSharedMemorySize);
}

bool can_require(const Traits& traits, std::uint32_t lanes, const Workgroup& group) {
  const VkPhysicalDeviceSubgroupSizeControlProperties& control = traits.size_control;
  return (control.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT) != 0 &&
         control.minSubgroupSize <= lanes && lanes <= control.maxSubgroupSize &&
         invocations(group) <= std::uint64_t{lanes} * control.maxComputeWorkgroupSubgroups;
}

/// Checks what a stage asks of its subgroups, then drops what only the simulated device could grant.
void adapt_subgroups(const Device& device, const Workgroup& group, VkPipelineShaderStageCreateInfo& stage) {
  const Gpu& gpu = *device.gpu;
  std::uint32_t lanes = (stage.flags & kVaryingSize) != 0 ? gpu.shown.size_control.maxSubgroupSize
                                                          : gpu.shown.subgroup.subgroupSize;
  const auto* required = static_cast<const RequiredSize*>(stage.pNext);
  if (required != nullptr &&
      required->sType == VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO) {
    require_enabled(device, "subgroupSizeControl");
    lanes = required->requiredSubgroupSize;
    if (!can_require(gpu.shown, lanes, group)) {
      violation("a subgroup size of " + std::to_string(lanes) + " cannot be required for " +
                std::to_string(invocations(group)) + " invocations");
    }
    stage.pNext = can_require(gpu.host, lanes, group) ? stage.pNext : required->pNext;
  }
  if ((stage.flags & kFullSubgroups) != 0) {
    require_enabled(device, "computeFullSubgroups");
    require_multiple("the workgroup size in x, with full subgroups,", group.size[0], std::max(lanes, 1U));
    stage.flags &= group.size[0] % gpu.host.subgroup.subgroupSize == 0 ? ~0U : ~kFullSubgroups;
  }
}

VkResult create_pipelines(VkDevice handle, VkPipelineCache cache, std::uint32_t count,
                          const VkComputePipelineCreateInfo* infos, const VkAllocationCallbacks* allocator,
                          VkPipeline* out) {
  Device& device = device_of(handle);
  if (fault_strikes("fail_pipeline")) {
    std::fill_n(out, count, VkPipeline{});
    return VK_ERROR_UNKNOWN;
  }
  std::vector host_infos(infos, infos + count);
  if (device.gpu->profiled) {
    for (VkComputePipelineCreateInfo& info : host_infos) {
      const Workgroup group =
          specialized_workgroup(device.modules.at(info.stage.module), info.stage.pSpecializationInfo);
      check_workgroup(device.limits(), group);
      adapt_subgroups(device, group, info.stage);
    }
  }
  return device.vkCreateComputePipelines(handle, cache, count, host_infos.data(), allocator, out);
}

}  // namespace

Hooks pipeline_hooks() {
  return {VKBENCH_HOOK(vkCreateShaderModule, create_module),
          VKBENCH_HOOK(vkDestroyShaderModule, destroy_module),
          VKBENCH_HOOK(vkCreateComputePipelines, create_pipelines)};
}

}  // namespace vkbench::layer
