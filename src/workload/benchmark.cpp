#include "workload/benchmark.h"

#include <fmt/format.h>

namespace vkbench {

gpu::Operation Plan::dispatches() const {
  if (const auto* launches = std::get_if<Launches>(&action)) {
    return joined(launches->operations);
  }
  return std::holds_alternative<DeviceWork>(action) ? on_device().operation : gpu::Operation{};
}

results::Metric Case::metric() const {
  if (user_metric) {
    return *user_metric;
  }
  results::Metric metric = variant->metric;
  if (metric.ceiling == results::Metric::Ceiling::kArithmetic && !type.scalar.is_float()) {
    metric.unit = "OP/s";
  }
  // A headline is for the built-in kernel on the device, with the usual input.
  const bool has_other_input = input || std::ranges::any_of(variant->parameters, [&](const Parameter& p) {
                                 return p.makes_input && params.contains(p.name);
                               });
  const bool is_plain = variant->protocol != Protocol::kHost && !has_user_shader() && !has_other_input;
  metric.headline = is_plain ? fmt::format(fmt::runtime(metric.headline), fmt::arg("type", type.name)) : "";
  return metric;
}

}  // namespace vkbench
