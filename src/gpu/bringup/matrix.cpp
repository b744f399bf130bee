#include "gpu/bringup/matrix.h"

#include <map>

namespace vkbench::gpu {
namespace {

/// VkCooperativeMatrixPropertiesKHR, which Debian 12's headers lack.
struct Properties {
  std::int32_t structure_type = 1000506001;
  void* next = nullptr;
  std::uint32_t m = 0, n = 0, k = 0;
  std::int32_t a = 0, b = 0, c = 0, result = 0;
  VkBool32 saturating = VK_FALSE;
  std::int32_t scope = 0;
};

constexpr std::int32_t kSubgroupScope = 3;

std::string type_name(std::int32_t type) {
  const std::map<std::int32_t, std::string> names{
      {0, "f16"},           {1, "f32"},          {2, "f64"}, {3, "i8"},  {4, "i16"},  {5, "i32"},
      {6, "i64"},           {7, "u8"},           {8, "u16"}, {9, "u32"}, {10, "u64"}, {1000141000, "bf16"},
      {1000491002, "e4m3"}, {1000491003, "e5m2"}};
  return names.contains(type) ? names.at(type) : "type" + std::to_string(type);
}

}  // namespace

std::vector<MatrixShape> matrix_shapes(const Adapter& adapter) {
  constexpr const char* kCall = "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR";
  using Call = VkResult(VKAPI_PTR*)(VkPhysicalDevice, std::uint32_t*, Properties*);
  const auto call = reinterpret_cast<Call>(vkGetInstanceProcAddr(adapter.instance, kCall));
  std::vector<MatrixShape> shapes;
  if (!adapter.has(Feature::kMatrix) || call == nullptr) {
    return shapes;
  }
  const auto list = [&](auto* count, auto* items) { return call(adapter.physical, count, items); };
  for (const Properties& p : enumerate<Properties>(kCall, list)) {
    if (p.scope == kSubgroupScope) {
      shapes.push_back({.m = p.m,
                        .n = p.n,
                        .k = p.k,
                        .a = type_name(p.a),
                        .b = type_name(p.b),
                        .c = type_name(p.c),
                        .result = type_name(p.result),
                        .saturating = p.saturating == VK_TRUE});
    }
  }
  return shapes;
}

}  // namespace vkbench::gpu
