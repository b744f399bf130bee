#include "suites/sort/real_keys.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace vkbench::sort {
namespace {

/// IEEE 754 rounds a square root exactly, so this is the same everywhere.
std::uint64_t whole_root(std::uint64_t square) {
  return static_cast<std::uint64_t>(std::sqrt(static_cast<double>(square)));
}

/// The bits of a log-normal double, with a median of 16 and a deviation of 1.15 octaves.
std::uint64_t depth_bits(const Draw& draw) {
  constexpr std::uint64_t kMantissa = (std::uint64_t{1} << 52U) - 1;
  std::uint64_t logarithm = std::uint64_t{1023} << 52U;
  for (std::uint64_t term = 0; term < 4; ++term) {
    logarithm += draw.random(term) >> 11U;
  }
  // Within an octave, 2^x is 1 + x - 0.344x(1 - x) to 0.3%.
  const std::uint64_t x = (logarithm & kMantissa) >> 26U;
  return logarithm - x * ((std::uint64_t{1} << 26U) - x) / 32 * 11;
}

/// The bits of the float that is a positive double rounded toward zero.
std::uint64_t float_bits(std::uint64_t double_bits) {
  return (double_bits - (std::uint64_t{1023 - 127} << 52U)) >> 29U;
}

/// Puts two zeros above each of 21 bits.
std::uint64_t spread_by_three(std::uint64_t bits) {
  bits = (bits | bits << 32U) & 0x001f00000000ffffU;
  bits = (bits | bits << 16U) & 0x001f0000ff0000ffU;
  bits = (bits | bits << 8U) & 0x100f00f00f00f00fU;
  bits = (bits | bits << 4U) & 0x10c30c30c30c30c3U;
  return (bits | bits << 2U) & 0x1249249249249249U;
}

constexpr std::uint64_t kFaceSide = 1U << 21U;

/// The Morton code of the point on a sphere that lies under (u, v) of one of a cube's six faces.
std::uint64_t sphere_code(const Draw& draw, std::uint64_t face, std::uint64_t u, std::uint64_t v) {
  constexpr auto kHalf = static_cast<std::int64_t>(kFaceSide / 2);
  constexpr std::int64_t kRadius = kHalf / 16 * 15;
  const std::array<std::int64_t, 3> point{static_cast<std::int64_t>(u) - kHalf,
                                          static_cast<std::int64_t>(v) - kHalf, face < 3 ? kHalf : -kHalf};
  const auto length =
      static_cast<std::int64_t>(whole_root(point[0] * point[0] + point[1] * point[1] + kHalf * kHalf));
  std::uint64_t code = 0;
  for (std::uint64_t axis = 0; axis < 3; ++axis) {
    code |= spread_by_three(kHalf + point.at((axis + face) % 3) * kRadius / length) << axis;
  }
  return draw.is_wide() ? code : code >> 33U;
}

}  // namespace

std::uint64_t depth_key(const Draw& draw) {
  return draw.is_wide() ? depth_bits(draw) : float_bits(depth_bits(draw));
}

std::uint64_t culled_depth_key(const Draw& draw) {
  const std::uint64_t infinity = draw.is_wide() ? std::uint64_t{0x7ff} << 52U : std::uint64_t{0xff} << 23U;
  return draw.random(4) % 3 == 0 ? infinity : depth_key(draw);
}

std::uint64_t morton_key(const Draw& draw) {
  const std::uint64_t bits = draw.random();
  return sphere_code(draw, bits / kFaceSide / kFaceSide % 6, bits % kFaceSide, bits / kFaceSide % kFaceSide);
}

std::uint64_t mesh_morton_key(const Draw& draw) {
  const std::uint64_t cells = whole_root(draw.count / 6) + 1;  // along a face's side
  const auto within_cell = [&](std::uint64_t cell, std::uint64_t stream) {
    return (cell % cells * kFaceSide + draw.random(stream) % kFaceSide) / cells;
  };
  return sphere_code(draw, draw.index / cells / cells, within_cell(draw.index, 0),
                     within_cell(draw.index / cells, 1));
}

std::uint64_t tile_depth_key(const Draw& draw) {
  constexpr std::uint64_t kColumns = 120;
  constexpr std::uint64_t kRows = 68;
  Draw splat = draw;
  splat.index /= 4;
  const auto toward_centre = [&](std::uint64_t tiles, std::uint64_t stream) {
    const std::uint64_t bits = splat.random(stream);
    return ((bits & 0xffffU) + (bits >> 48U)) * (tiles - 1) >> 17U;
  };
  const std::uint64_t tile =
      (toward_centre(kRows, 4) + draw.index / 2 % 2) * kColumns + toward_centre(kColumns, 5) + draw.index % 2;
  const std::uint64_t depth = float_bits(depth_bits(splat));
  return draw.is_wide() ? tile << 32U | depth : tile << 19U | depth >> 12U;
}

std::uint64_t edge_key(const Draw& draw) {
  const std::uint64_t half = draw.is_wide() ? 32 : 16;
  const std::uint64_t vertices = std::min(std::bit_ceil(draw.count / 16 + 2), std::uint64_t{1} << half);
  const auto vertex = [&](std::uint64_t stream) {
    return draw.random(stream) & draw.random(stream + 1) & (vertices - 1);
  };
  return vertex(0) << half | vertex(2);
}

std::uint64_t duplicate_key(const Draw& draw) {
  // A random limit gives the smallest numbers thousands of copies, and the largest a few.
  const std::uint64_t values = draw.count / 256 + 1;
  return draw.random(0) % (draw.random(1) % values + 1);
}

std::uint64_t dominant_key(const Draw& draw) {
  return draw.random(2) % 4 == 0 ? duplicate_key(draw) : draw.count / 1024;
}

}  // namespace vkbench::sort
