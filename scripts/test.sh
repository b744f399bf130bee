#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests. Arguments go to ctest: `scripts/test.sh -R Scan`.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

prepare_tests
configure test
build build
run_tests test "$@"
