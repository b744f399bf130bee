#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests. Arguments go to ctest: `scripts/test.sh -R Scan`.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

install_missing "${build_packages[@]}" libgtest-dev libgmock-dev vulkan-validationlayers
"$root/scripts/drivers.sh"
build all -DVKBENCH_TESTS=ON -DVKBENCH_WERROR=ON
ctest --test-dir "$root/build" --output-on-failure --no-tests=error --parallel "$(getconf _NPROCESSORS_ONLN)" "$@"
