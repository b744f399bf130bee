#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests. Arguments go to ctest: `scripts/test.sh -R Scan`.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

install_missing "${build_packages[@]}" "${test_packages[@]}"
# Ubuntu has Chromium only as a snap, so there the test of the HTML report is skipped.
if grep -qsx ID=debian /etc/os-release; then install_missing chromium; fi
"$root/scripts/drivers.sh"
configure test
build build
ctest --test-dir "$root/build" --output-on-failure --no-tests=error --parallel "$cores" "$@"
