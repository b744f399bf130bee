#pragma once

#include "gpu/bringup/adapter.h"
#include "results/record.h"

namespace vkbench::gpu {

/// The device block of a result file, which `vkbench info` prints too.
results::Device describe(const Adapter& adapter);

}  // namespace vkbench::gpu
