#!/usr/bin/env bash
# Checks that vkbench builds without a warning with the other tools that its users have.
#
#   scripts/compilers.sh gcc13|clang|latest...
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

# As on a GPU host: vkbench and the CUDA peer are built. The same build runs a part of the tests under
# AddressSanitizer and UBSan.
check_gcc13() {
  local PATH=$root/build/gcc13/bin:$PATH
  conda_install "$root/build/gcc13" gxx_impl_linux-64=13
  if ! command -v nvcc >/dev/null; then
    conda_install "$root/build/cuda" cuda-version=13.0 cuda-nvcc-impl libcublas-dev
    PATH=$PATH:$root/build/cuda/bin
  fi
  prepare_tests
  configure gcc13
  build build-gcc13
  run_tests gcc13
}

# Compiled but not linked, since Debian's libraries are built for libstdc++.
check_clang() {
  install_missing clang-22 libc++-22-dev libc++abi-22-dev
  configure clang
  build build-clang vkbench_cli
}

# conda-forge has no SPIRV-Cross, and its volk is another library.
check_latest() {
  conda_install "$root/build/latest" cli11 fmt glslang libvulkan-headers nlohmann_json spirv-tools tbb-devel
  configure latest
  build build-latest
  "$root/build-latest/vkbench" run "$root/scenarios/examples/reduction.json" --size 1000 --runs 1 --warmup 0
}

install_missing "${build_packages[@]}"
for name in "${@:?name gcc13, clang or latest}"; do
  "check_$name"
done
