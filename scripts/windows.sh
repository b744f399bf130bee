#!/usr/bin/env bash
# Cross-builds build-windows/vkbench.exe on Debian with MinGW-w64. It takes SPIR-V but not GLSL, and has no
# parallel CPU variants.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

work=$root/build-windows
prefix=$work/root

# Debian builds these libraries for no Windows, so their sources are fetched, through a private apt state.
fetch_sources() {
  mkdir -p "$work"/apt/{lists,archives}/partial "$work/sources"
  # shellcheck disable=SC2016 # apt's own variables
  apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Created-By: Packages' \
    'Origin: Debian' | sort -u >"$work/apt/sources.list"
  local apt=(apt-get -qq -o APT::Sandbox::User=root -o Dir::State="$work/apt" -o Dir::Cache="$work/apt"
    -o Dir::Etc::SourceList="$work/apt/sources.list" -o Dir::Etc::SourceParts=-)
  "${apt[@]}" update
  (cd "$work/sources" && "${apt[@]}" source spirv-tools spirv-cross)
}

# build_library NAME CMAKE_OPTION...: unoptimized, since that is twice as quick and they only read one shader.
# Debian 12's sources are older than this compiler and this CMake allow without the last two options.
build_library() {
  local name=$1
  shift
  cmake -S "$work/sources/$name"-*/ -B "$work/$name" -G Ninja --toolchain "$root/cmake/toolchains/windows.cmake" \
    -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="-Wa,-mbig-obj -include cstdint" \
    -DCMAKE_POLICY_VERSION_MINIMUM=3.10 "$@"
  build "build-windows/$name" install
}

prepare_root() {
  fetch_sources
  build_library spirv-tools -DSPIRV-Headers_SOURCE_DIR="$work/headers" -DSPIRV_SKIP_EXECUTABLES=ON -DSPIRV_WERROR=OFF
  build_library spirv-cross -DSPIRV_CROSS_{CLI,ENABLE_{TESTS,GLSL,HLSL,MSL,CPP,REFLECT,C_API,UTIL}}=OFF
  touch "$prefix/complete"
}

install_missing "${build_packages[@]}" dpkg-dev python3 spirv-headers
conda_install "$work/compiler" gxx_impl_win-64=15
PATH=$work/compiler/bin:$PATH
# The other libraries are headers, which serve any system. They are copied, since /usr/include has Linux's own.
mkdir -p "$prefix"/{include,share/cmake/fmt} "$work/headers/include"
cp -ru /usr/include/{CLI,fmt,nlohmann,vulkan,vk_video,volk.[ch]} "$prefix/include"
cp -ru /usr/share/cmake/{CLI11,nlohmann_json} "$prefix/share/cmake"
echo "add_library(fmt::fmt-header-only INTERFACE IMPORTED)
set_target_properties(fmt::fmt-header-only PROPERTIES INTERFACE_COMPILE_DEFINITIONS FMT_HEADER_ONLY
  INTERFACE_INCLUDE_DIRECTORIES \"$prefix/include\")" >"$prefix/share/cmake/fmt/fmt-config.cmake"
cp -ru /usr/include/spirv "$work/headers/include"
[[ -e $prefix/complete ]] || prepare_root >&2
configure windows
build build-windows
