#pragma once

#include "cases/job.h"
#include "measure/instruments/instrumented_device.h"
#include "measure/runner.h"
#include "workload/benchmark.h"

namespace vkbench::measure {

/// Calibrates each candidate that fits the device, races them briefly, and returns the fastest.
/// If none can run, throws what the first one threw.
results::Tuning tune(InstrumentedDevice* device, const Job& job, Workload& workload);

/// Those that tune() will want, found without allocating anything. Empty for a job that cannot run.
std::vector<gpu::Kernel> foresee_kernels(gpu::Device& device, const Job& job);

}  // namespace vkbench::measure
