// Uploads four words, adds one to each on the device, and prints them with what the device reported.
// Usage: client KERNEL.spv [knob=number ...]. With no knob it stays within every profile.
// It leaves what it creates to the end of the process.
#include <volk.h>

#include <array>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <map>
#include <string>
#include <vector>

namespace {

using Words = std::array<std::uint32_t, 4>;

std::map<std::string, std::uint32_t> knobs;

std::uint32_t knob(const std::string& name, std::uint32_t usual = 0) {
  return knobs.contains(name) ? knobs.at(name) : usual;
}

/// Ends the attempt when a call fails.
struct Failure {
  const char* call;
  VkResult result;
};

void check(const char* call, VkResult result) {
  if (result != VK_SUCCESS) {
    throw Failure{call, result};
  }
}

VkPhysicalDevice find_device() {
  check("loader", volkInitialize());
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0, &application};
  VkInstance instance = VK_NULL_HANDLE;
  check("instance", vkCreateInstance(&info, nullptr, &instance));
  volkLoadInstanceOnly(instance);
  std::array<VkPhysicalDevice, 2> found{};
  std::uint32_t count = found.size();
  check("devices", vkEnumeratePhysicalDevices(instance, &count, found.data()));
  return found.at(knob("device"));
}

/// Returns the timestamp period.
float describe(VkPhysicalDevice gpu) {
  VkPhysicalDeviceSubgroupProperties subgroup{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
  VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &subgroup};
  vkGetPhysicalDeviceProperties2(gpu, &all);
  VkPhysicalDeviceFeatures features{};
  vkGetPhysicalDeviceFeatures(gpu, &features);
  std::cout << "name " << all.properties.deviceName << "\nlanes " << subgroup.subgroupSize << "\nrange "
            << all.properties.limits.maxStorageBufferRange << "\nint64 " << features.shaderInt64 << '\n';
  return all.properties.limits.timestampPeriod;
}

VkDevice create_device(VkPhysicalDevice gpu) {
  const std::vector<float> priorities(knob("queues", 1), 1);
  const VkDeviceQueueCreateInfo queues{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                       nullptr,
                                       0,
                                       knob("family"),
                                       knob("queues", 1),
                                       priorities.data()};
  const VkPhysicalDeviceFeatures features{.shaderInt64 = knob("int64")};
  const VkPhysicalDeviceSubgroupSizeControlFeatures control{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES, nullptr, VK_TRUE, VK_TRUE};
  const char* extension = VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME;
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = knob("size_control") != 0 ? &control : nullptr,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queues,
                                .enabledExtensionCount = knob("extension", knob("size_control")),
                                .ppEnabledExtensionNames = &extension,
                                .pEnabledFeatures = &features};
  VkDevice device = VK_NULL_HANDLE;
  check("device", vkCreateDevice(gpu, &info, nullptr, &device));
  volkLoadDevice(device);
  return device;
}

struct Buffer {
  VkBuffer handle = VK_NULL_HANDLE;
  VkDeviceMemory memory = VK_NULL_HANDLE;
};

Buffer create_buffer(VkDevice device, VkDeviceSize size, std::uint32_t type) {
  Buffer buffer;
  const VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, size,
                                VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                    VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  check("buffer", vkCreateBuffer(device, &info, nullptr, &buffer.handle));
  const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, size, type};
  for (std::uint32_t i = 0; i < knob("allocations", 1); ++i) {
    check("allocate", vkAllocateMemory(device, &allocation, nullptr, &buffer.memory));
  }
  check("bind", vkBindBufferMemory(device, buffer.handle, buffer.memory, 0));
  return buffer;
}

VkPipeline create_pipeline(VkDevice device, VkPipelineLayout layout, const char* path) {
  std::vector<std::uint32_t> code(4096);
  std::ifstream file(path, std::ios::binary);
  file.read(reinterpret_cast<char*>(code.data()), static_cast<std::streamsize>(4 * code.size()));
  const VkShaderModuleCreateInfo module_info{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                             static_cast<std::size_t>(file.gcount()), code.data()};
  VkShaderModule module = VK_NULL_HANDLE;
  check("module", vkCreateShaderModule(device, &module_info, nullptr, &module));

  const Words values = {knob("size_x", 64), knob("size_y", 1), knob("size_z", 1), knob("rows", 1)};
  const std::array<VkSpecializationMapEntry, 4> entries = {{{0, 0, 4}, {1, 4, 4}, {2, 8, 4}, {3, 12, 4}}};
  const VkSpecializationInfo constants{entries.size(), entries.data(), sizeof values, values.data()};
  const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo lanes{
      VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO, nullptr, knob("lanes")};
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, knob("lanes") != 0 ? &lanes : nullptr,
                knob("full") * VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT,
                VK_SHADER_STAGE_COMPUTE_BIT, module, "main", &constants},
      .layout = layout};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check("pipeline", vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
  return pipeline;
}

void bind_kernel(VkDevice device, VkCommandBuffer commands, VkBuffer data, const char* path) {
  const VkDescriptorSetLayoutBinding binding{0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, knob("buffers", 1),
                                             VK_SHADER_STAGE_COMPUTE_BIT};
  const VkDescriptorSetLayoutCreateInfo set_info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr,
                                                 0, 1, &binding};
  VkDescriptorSetLayout set_layout = VK_NULL_HANDLE;
  check("set layout", vkCreateDescriptorSetLayout(device, &set_info, nullptr, &set_layout));
  const VkPushConstantRange push{VK_SHADER_STAGE_COMPUTE_BIT, 0, knob("push", 4)};
  const VkPipelineLayoutCreateInfo layout_info{
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout, 1, &push};
  VkPipelineLayout layout = VK_NULL_HANDLE;
  check("layout", vkCreatePipelineLayout(device, &layout_info, nullptr, &layout));

  const VkDescriptorPoolSize size{binding.descriptorType, binding.descriptorCount};
  const VkDescriptorPoolCreateInfo pool_info{
      VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &size};
  VkDescriptorSetAllocateInfo request{
      VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, {}, 1, &set_layout};
  check("descriptor pool", vkCreateDescriptorPool(device, &pool_info, nullptr, &request.descriptorPool));
  VkDescriptorSet set = VK_NULL_HANDLE;
  check("set", vkAllocateDescriptorSets(device, &request, &set));
  const VkDescriptorBufferInfo view{data, knob("offset"), VK_WHOLE_SIZE};
  const VkWriteDescriptorSet write{
      VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, 0, 0, 1, binding.descriptorType, nullptr, &view};
  vkUpdateDescriptorSets(device, 1, &write, 0, nullptr);
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, create_pipeline(device, layout, path));
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, nullptr);
}

VkCommandBuffer begin_commands(VkDevice device) {
  const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0,
                                     knob("pool_family", knob("family"))};
  VkCommandBufferAllocateInfo request{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                      .commandBufferCount = 1};
  check("command pool", vkCreateCommandPool(device, &pool, nullptr, &request.commandPool));
  VkCommandBuffer commands = VK_NULL_HANDLE;
  check("commands", vkAllocateCommandBuffers(device, &request, &commands));
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check("begin", vkBeginCommandBuffer(commands, &begin));
  return commands;
}

void record(VkCommandBuffer commands, VkBuffer staging, VkBuffer data, VkQueryPool queries) {
  const auto barrier_and_stamp = [&](std::uint32_t query) {
    const VkMemoryBarrier all{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                              VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
                         1, &all, 0, nullptr, 0, nullptr);
    if (knob("timed") != 0) {
      vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, queries, query);
    }
  };
  const VkBufferCopy region{0, 0, sizeof(Words)};
  vkCmdResetQueryPool(commands, queries, 0, 2);
  vkCmdCopyBuffer(commands, staging, data, 1, &region);
  barrier_and_stamp(0);
  for (std::uint32_t i = 0; i < knob("racing_dispatches", 1); ++i) {
    vkCmdDispatch(commands, knob("groups_x", 4), knob("groups_y", 1), knob("groups_z", 1));
  }
  barrier_and_stamp(1);
  vkCmdCopyBuffer(commands, data, staging, 1, &region);
  check("end", vkEndCommandBuffer(commands));
}

/// Returns the nanoseconds that the host saw.
double submit_and_wait(VkDevice device, VkCommandBuffer commands) {
  VkQueue queue = VK_NULL_HANDLE;
  vkGetDeviceQueue(device, knob("family"), knob("queue"), &queue);
  const VkFenceCreateInfo fence_info{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  VkFence fence = VK_NULL_HANDLE;
  check("fence", vkCreateFence(device, &fence_info, nullptr, &fence));
  const VkSubmitInfo info{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  const auto start = std::chrono::steady_clock::now();
  check("submit", vkQueueSubmit(queue, 1, &info, fence));
  if (knob("wait_idle") != 0) {
    check("idle", vkDeviceWaitIdle(device));
  }
  check("wait", vkWaitForFences(device, 1, &fence, VK_TRUE, knob("wait_ms", 60'000) * 1'000'000ULL));
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

void attempt(VkPhysicalDevice gpu, const char* kernel) {
  const float period = describe(gpu);
  VkDevice device = create_device(gpu);
  const Buffer staging = create_buffer(device, 1024, knob("staging_type"));
  const Buffer data = create_buffer(device, knob("bytes", 1024), knob("data_type"));
  void* mapped = nullptr;
  check("map", vkMapMemory(device, staging.memory, 0, VK_WHOLE_SIZE, 0, &mapped));
  Words& words = *static_cast<Words*>(mapped);
  words = {10, 20, 30, 40};
  const VkMappedMemoryRange range{VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, nullptr, staging.memory,
                                  knob("flush_offset"), knob("flush_size", 256)};
  check("flush", vkFlushMappedMemoryRanges(device, 1, &range));

  const VkQueryPoolCreateInfo query_info{VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0,
                                         VK_QUERY_TYPE_TIMESTAMP, 2};
  VkQueryPool queries = VK_NULL_HANDLE;
  check("queries", vkCreateQueryPool(device, &query_info, nullptr, &queries));
  if (knob("late_call") != 0) {
    vkResetQueryPool(device, queries, 0, 2);
  }
  VkCommandBuffer commands = begin_commands(device);
  bind_kernel(device, commands, data.handle, kernel);
  record(commands, staging.handle, data.handle, queries);
  const double wall = submit_and_wait(device, commands);

  check("invalidate", vkInvalidateMappedMemoryRanges(device, 1, &range));
  std::cout << "words " << words[0] << ' ' << words[1] << ' ' << words[2] << ' ' << words[3] << '\n';
  if (knob("timed") != 0) {
    std::array<std::uint64_t, 2> stamps{};
    check("stamps", vkGetQueryPoolResults(device, queries, 0, 2, sizeof stamps, stamps.data(),
                                          sizeof stamps[0], VK_QUERY_RESULT_64_BIT));
    std::cout << "timing " << stamps[0] << ' ' << stamps[1] << ' ' << period << ' ' << wall << '\n';
  }
}

}  // namespace

int main(int count, char** arguments) {
  for (int i = 2; i < count; ++i) {
    const std::string setting = arguments[i];
    const std::size_t equals = setting.find('=');
    knobs[setting.substr(0, equals)] = static_cast<std::uint32_t>(std::stoll(&setting.at(equals + 1)));
  }
  int code = 0;
  for (std::uint32_t i = 0; i < knob("attempts", 1); ++i) {
    try {
      attempt(find_device(), arguments[1]);
    } catch (const Failure& failure) {
      std::cout << failure.call << " failed with " << failure.result << '\n';
      code = 1;
    }
  }
  std::cout.flush();
  std::_Exit(code);  // a driver's exit handlers expect its objects to be gone
}
