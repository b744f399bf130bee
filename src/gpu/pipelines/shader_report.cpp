#include "gpu/pipelines/shader_report.h"

namespace vkbench::gpu {
namespace {

results::Value value_of(const VkPipelineExecutableStatisticKHR& statistic) {
  switch (statistic.format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
      return statistic.value.b32 == VK_TRUE;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_FLOAT64_KHR:
      return statistic.value.f64;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR:
      return static_cast<std::int64_t>(statistic.value.u64);
    default:
      return statistic.value.i64;
  }
}

std::string disassemble(Api& api, const VkPipelineExecutableInfoKHR& executable) {
  using Form = VkPipelineExecutableInternalRepresentationKHR;
  constexpr const char* kCall = "vkGetPipelineExecutableInternalRepresentationsKHR";
  const auto call = [&](auto* count, auto* items) {
    return api.vkGetPipelineExecutableInternalRepresentationsKHR(api.device, &executable, count, items);
  };
  // The enumeration gives the sizes, and one more call fills the texts.
  auto forms = enumerate(kCall, call,
                         Form{.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR});
  std::vector<std::vector<char>> texts(forms.size());
  for (std::size_t i = 0; i < forms.size(); ++i) {
    texts[i].resize(forms[i].dataSize + 1);
    forms[i].pData = texts[i].data();
  }
  auto count = static_cast<std::uint32_t>(forms.size());
  check(call(&count, forms.data()), kCall);
  std::string all;
  for (std::size_t i = 0; i < forms.size(); ++i) {
    if (forms[i].isText == VK_TRUE) {
      all += std::string("== ") + forms[i].name + " ==\n" + texts[i].data() + '\n';
    }
  }
  return all;
}

}  // namespace

ShaderReport report_shader(Device& device, const Kernel& kernel) {
  Api& api = device.api();
  const VkPipelineInfoKHR pipeline{.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR,
                                   .pipeline = device.pipelines().get(kernel).handle.get()};
  std::uint32_t executables = 0;
  check(api.vkGetPipelineExecutablePropertiesKHR(api.device, &pipeline, &executables, nullptr),
        "vkGetPipelineExecutablePropertiesKHR");
  ShaderReport report;
  for (std::uint32_t index = 0; index < executables; ++index) {
    const VkPipelineExecutableInfoKHR executable{.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                                 .pipeline = pipeline.pipeline,
                                                 .executableIndex = index};
    const auto list = [&](auto* count, auto* items) {
      return api.vkGetPipelineExecutableStatisticsKHR(api.device, &executable, count, items);
    };
    const VkPipelineExecutableStatisticKHR blank{.sType =
                                                     VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR};
    for (const auto& statistic : enumerate("vkGetPipelineExecutableStatisticsKHR", list, blank)) {
      const std::string suffix = index == 0 ? "" : " #" + std::to_string(index);
      report.statistics[statistic.name + suffix] = value_of(statistic);
    }
    report.disassembly += disassemble(api, executable);
  }
  return report;
}

}  // namespace vkbench::gpu
