#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "gpu/bringup/adapter.h"

namespace vkbench::gpu {

/// A cooperative matrix product that a subgroup can compute: result = a * b + c, where a is m by k.
struct MatrixShape {
  std::uint32_t m, n, k;
  std::string a, b, c, result;  // "f16", "bf16", "i8" and so on
  bool saturating;
};

std::vector<MatrixShape> matrix_shapes(const Adapter& adapter);

}  // namespace vkbench::gpu
