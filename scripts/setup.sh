# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing and builds. All that it says goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cores=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

build_packages=(ninja-build glslang-tools libvulkan-dev libvulkan-volk-dev libcli11-dev libfmt-dev
  nlohmann-json3-dev libtbb-dev glslang-dev spirv-tools libspirv-cross-c-shared-dev libvulkan1
  mesa-vulkan-drivers)
test_packages=(libgtest-dev libgmock-dev vulkan-validationlayers spirv-headers python3-jsonschema dpkg-dev file man-db zsh
  bsdutils strace)

# as_root COMMAND...
as_root() {
  if [[ $(id -u) == 0 ]]; then "$@"; else sudo "$@"; fi
}

# install_missing PACKAGE...: Debian's names. On other systems it does nothing, and build() names the needs.
install_missing() {
  command -v apt-get >/dev/null || return 0
  local missing=() package
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null | sort) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing missing packages: ${missing[*]}" >&2
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# conda_install FOLDER PACKAGE...: from conda-forge, unless an earlier call has finished.
conda_install() {
  [[ ! -e $1/complete ]] || return 0
  local conda
  if ! conda=$(command -v micromamba || command -v conda); then
    echo "To fetch ${*:2} from conda-forge, put micromamba or conda on the PATH." >&2
    return 1
  fi
  rm -rf "$1"
  "$conda" create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${@:2}" >/dev/null &&
    touch "$1/complete"
}

# The matrix kernels need a newer glslang than Debian 12 has. Without one, everything else is built.
# VKBENCH_GLSLANG names another.
find_glslang() {
  local pinned=$root/build/glslang
  [[ -n ${VKBENCH_GLSLANG:-} ]] || conda_install "$pinned" glslang=16.6 || true
  command -v "${VKBENCH_GLSLANG:-$pinned/bin/glslang}" || command -v glslangValidator || command -v glslang
}

# configure PRESET [CMAKE_OPTION...]
configure() {
  command -v cmake >/dev/null || { echo "vkbench needs CMake 4.4: get it from https://cmake.org/download" >&2 && exit 2; }
  cmake -P "$root/cmake/RequireCMake.cmake" || exit 2
  cmake -S "$root" --log-level=WARNING -DGLSLANG_EXECUTABLE="$(find_glslang)" --preset "$@" >/dev/null || exit 2
}

# build FOLDER [TARGET...]
build() { cmake --build "$root/$1" --parallel "$cores" --target "${2:-all}" "${@:3}" >&2; }

prepare_tests() {
  # Ubuntu has Chromium only as a snap, so there the test of the HTML report is skipped.
  local browser=()
  if grep -qsx ID=debian /etc/os-release; then browser=(chromium); fi
  install_missing "${build_packages[@]}" "${test_packages[@]}" "${browser[@]}"
  "$root/scripts/drivers.sh"
}

# run_tests PRESET [CTEST_ARGUMENT...]
run_tests() { (cd "$root" && ctest --parallel "$cores" --preset "$@"); }
