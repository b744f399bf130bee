#include "measure/row_details.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "gpu/pipelines/shader_report.h"
#include "gpu/pipelines/shaders.h"
#include "measure/instruments/host.h"
#include "measure/interrupt.h"
#include "results/statistics.h"
#include "support/files.h"
#include "support/text.h"
#include "workload/source.h"

namespace vkbench::measure {

void describe_kernels(gpu::Device& device, const gpu::Operation& operation, const ShaderOptions& options,
                      results::Row& row) {
  std::set<gpu::Kernel> kernels;
  for (const gpu::Dispatch& dispatch : operation) {
    if (!dispatch.kernel.is_transfer()) {
      kernels.insert(dispatch.kernel);
    }
  }
  std::uint64_t hash = 0;
  std::map<std::string, int> forms;  // of each shader, which may be specialized in several ways
  for (const gpu::Kernel& kernel : kernels) {
    const int form = ++forms[kernel.shader];
    if (form == 1) {
      hash = mix(hash) ^
             (kernel.user ? hash_words(0, kernel.user->module->code) : gpu::find_shader(kernel.shader)->hash);
    }
    if (!options.statistics) {
      continue;
    }
    const gpu::ShaderReport report = gpu::report_shader(device, kernel);
    const std::string name =
        kernel.shader.substr(kernel.shader.rfind('/') + 1) + (form > 1 ? fmt::format(".{}", form) : "");
    for (const auto& [key, value] : report.statistics) {
      row.details[fmt::format("{}: {}", name, lower_case(key))] = value;
    }
    if (options.disassembly_folder && !report.disassembly.empty()) {
      std::string file = fmt::format("{}.{}.txt", row.id, name);
      std::ranges::replace(file, '/', '_');
      write_file(*options.disassembly_folder / file, report.disassembly);
    }
  }
  row.shader_hash = fmt::format("{:016x}", hash);
}

std::vector<results::Phase> time_phases(InstrumentedDevice& device, const cases::Method& method,
                                        Runner& runner, const gpu::Operation& operation) {
  constexpr int kPasses = 7;
  std::vector<std::vector<double>> times(operation.size());
  for (int pass = 0; pass < kPasses; ++pass) {
    device.hold_speed(method);
    const std::vector<double> laps = runner.time_dispatches();
    for (std::size_t i = 0; i < laps.size(); ++i) {
      times[i].push_back(laps[i]);
    }
  }
  std::vector<results::Phase> phases;
  for (std::size_t i = 0; i < times.size(); ++i) {
    const std::string& name = operation[i].phase;
    const auto found = std::ranges::find_if(phases, [&](const auto& p) { return p.name == name; });
    (found != phases.end() ? *found : phases.emplace_back(results::Phase{name})).seconds +=
        results::median(times[i]);
  }
  return phases;
}

bool scales_with_iterations(InstrumentedDevice* device, const Job& job, const Plan& plan, double seconds) {
  constexpr double kShortest = 0.004;
  constexpr double kMostShare = 0.85;
  constexpr int kTries = 24;  // a disturbance can only make a run slower
  const auto* work = std::get_if<DeviceWork>(&plan.action);
  if (work == nullptr || work->half_operation.empty() || (seconds < kShortest && job.what.n)) {
    return true;
  }
  const Plan half{.action = DeviceWork{.operation = work->half_operation}};
  const std::unique_ptr<Runner> runner = make_runner(device, job, half);
  // The device may have become slower since `seconds` were measured, so the whole takes its turn too.
  const std::unique_ptr<Runner> whole = make_runner(device, job, plan);
  double quickest_half = HUGE_VAL;
  double quickest_whole = HUGE_VAL;
  for (int attempt = 0; attempt < kTries; ++attempt) {
    device->hold_speed(job.method);
    quickest_half = std::min(quickest_half, runner->sample().seconds);
    if (quickest_half < kMostShare * seconds) {
      return true;
    }
    quickest_whole = std::min(quickest_whole, whole->sample().seconds);
  }
  return quickest_half < kMostShare * quickest_whole;
}

std::vector<results::Moment> sustain(Runner& runner, std::uint64_t work, double seconds) {
  constexpr double kStretches = 50;
  std::vector<results::Moment> series;
  for (const WallClock clock; clock.seconds() < seconds;) {
    double total = 0;
    std::uint64_t samples = 0;
    for (const WallClock stretch; samples == 0 || stretch.seconds() < seconds / kStretches; ++samples) {
      stop_if_interrupted();
      total += runner.sample().seconds;
    }
    series.push_back({.elapsed = clock.seconds(),
                      .rate = static_cast<double>(work) / (total / static_cast<double>(samples)),
                      .temperature = temperature()});
  }
  return series;
}

}  // namespace vkbench::measure
