#!/usr/bin/env bash
# Runs the tests under AddressSanitizer and UBSan, or those with several threads under ThreadSanitizer.
#
#   scripts/sanitize.sh address|thread [CTEST_ARGUMENT...]
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

if [[ ${1:-} != address && ${1:-} != thread ]]; then
  echo "usage: scripts/sanitize.sh address|thread [CTEST_ARGUMENT...]" >&2
  exit 2
fi
prepare_tests
configure "$1"
build "build-$1"
run_tests "$@"
