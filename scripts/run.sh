#!/usr/bin/env bash
# Installs what is missing, builds vkbench, and runs it with these arguments; with none, `vkbench run`.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

install_missing "${build_packages[@]}"
configure default
build build vkbench
exec "$root/build/vkbench" "${@:-run}"
