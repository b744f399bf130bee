#!/usr/bin/env bash
# Runs vkbench and then NVIDIA's libraries on the same cases, and prints vkbench's rates over theirs. Needs nvcc.
#
#   scripts/peer.sh [FOLDER [SCENARIO]]      defaults: build/peer scripts/peer/cases.json
#
# VKBENCH_BINARIES names a folder that has vkbench and vkbench-peer built already.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

folder=${1:-$root/build/peer}
binaries=${VKBENCH_BINARIES:-$root/build}
if [[ -z ${VKBENCH_BINARIES:-} ]]; then
  command -v nvcc >/dev/null || { echo "peer.sh: nvcc is not on the PATH; install the CUDA toolkit" >&2 && exit 2; }
  # nvcc 13.0 refuses GCC 16 as its host compiler.
  CUDAHOSTCXX=${CUDAHOSTCXX:-$(type -P g++-{15,14,13,12} g++ | sed -n 1p || true)}
  export CUDAHOSTCXX
  install_missing "${build_packages[@]}"
  configure default -DVKBENCH_PEER=ON
  build build vkbench vkbench-peer
fi
mkdir -p "$folder"
"$binaries/vkbench" run "${2:-$root/scripts/peer/cases.json}" --label vkbench --format none -o "$folder/vkbench.json"
"$binaries/vkbench-peer" "$folder/vkbench.json" "$folder/cuda.json"
"$binaries/vkbench" compare "$folder/cuda.json" "$folder/vkbench.json"
