#!/usr/bin/env bash
# Cross-builds build-arm64/vkbench on Debian and runs it with these arguments, under qemu on arm64 lavapipe.
# With no arguments it verifies a tiny case of each benchmark. The rates are the emulator's.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

target_root=$root/build-arm64/root

# Unpacks the arm64 packages through a private apt state, so that this machine gains no second architecture.
fetch_root() {
  local state=$root/build-arm64/apt package
  rm -rf "$state" "$target_root"
  mkdir -p "$state"/{lists,archives}/partial "$target_root"
  touch "$state/status"
  local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User=root
    -o Dir::State="$state" -o Dir::State::status="$state/status" -o Dir::Cache="$state")
  "${apt[@]}" update
  "${apt[@]}" install --download-only --no-install-recommends libc6-dev libvulkan-dev libvulkan-volk-dev libcli11-dev \
    libfmt-dev nlohmann-json3-dev libtbb-dev glslang-dev glslang-tools spirv-tools libspirv-cross-c-shared-dev \
    mesa-vulkan-drivers
  for package in "$state"/archives/*.deb; do
    dpkg-deb -x "$package" "$target_root"
  done
  # Where /lib is only a link on the installed system, no package holds it.
  [[ -e $target_root/lib ]] || ln -s usr/lib "$target_root/lib"
  rm -r "$state"
  touch "$target_root/complete"
}

emulate() {
  VK_ICD_FILENAMES=$(echo "$target_root"/usr/share/vulkan/icd.d/lvp_icd*.json) \
    qemu-aarch64 -L "$target_root" "$root/build-arm64/vkbench" "$@"
}

install_missing ninja-build glslang-tools qemu-user
conda_install "$root/build-arm64/compiler" gxx_impl_linux-aarch64=15
[[ -e $target_root/complete ]] || fetch_root >&2
PATH=$root/build-arm64/compiler/bin:$PATH configure arm64
build build-arm64

if (($# > 0)); then
  emulate "$@"
else
  brief=(--runs 1 --warmup 0)
  emulate saxpy --size 1000 "${brief[@]}"
  emulate fma-flops --type f32 --work-items 256 --iters 16 "${brief[@]}"
  emulate scan --size 1000 "${brief[@]}"
  emulate hotsort --size 1000 "${brief[@]}"
fi
