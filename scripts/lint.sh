#!/usr/bin/env bash
# Runs clang-format, clang-tidy and shellcheck on the whole tree.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

install_missing clang-format clang-tidy shellcheck "${test_packages[@]}"
build all -DVKBENCH_TESTS=ON

shellcheck --external-sources .ci/run scripts/*.sh tests/android/adb
find src tests scripts \( -name '*.cpp' -o -name '*.h' -o -name '*.cu' \) -print0 | xargs -0 clang-format --dry-run --Werror
find src tests scripts -name '*.cpp' -print0 |
  xargs -0 -n 1 -P "$(getconf _NPROCESSORS_ONLN)" clang-tidy -p build --quiet --extra-arg=-fno-caret-diagnostics
echo "lint: clean"
