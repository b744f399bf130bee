#!/usr/bin/env bash
# Runs the tests under AddressSanitizer and UBSan, or those with several threads under ThreadSanitizer.
#
#   scripts/sanitize.sh address|thread [CTEST_ARGUMENT...]
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

case ${1:-} in
  address) sanitizers=address,undefined tests=. without_tbb=OFF ;;
  # The synchronization within oneTBB and the drivers is not instrumented, and so is invisible.
  thread) sanitizers=thread tests="Queues|StagingChunks" without_tbb=ON ;;
  *) echo "usage: scripts/sanitize.sh address|thread [CTEST_ARGUMENT...]" >&2 && exit 2 ;;
esac
build_folder=$root/build-$1
shift

install_missing "${build_packages[@]}" "${test_packages[@]}"
"$root/scripts/drivers.sh"
mkdir -p "$build_folder"
ln -sfn "$root/build/drivers" "$build_folder/drivers"
build all -DVKBENCH_TESTS=ON -DVKBENCH_SANITIZE="$sanitizers" -DCMAKE_CXX_FLAGS_RELEASE="-O1 -g1" \
  -DCMAKE_DISABLE_FIND_PACKAGE_TBB="$without_tbb"

# A finding must not look like exit code 1. Some tests crash the program on purpose or preload a library, and
# the drivers leak.
export ASAN_OPTIONS=abort_on_error=1:handle_segv=0:detect_leaks=0:allocator_may_return_null=1:verify_asan_link_order=0
export UBSAN_OPTIONS=abort_on_error=1:print_stacktrace=1
export TSAN_OPTIONS=halt_on_error=1:ignore_noninstrumented_modules=1
ctest --test-dir "$build_folder" --output-on-failure --no-tests=error --parallel "$(getconf _NPROCESSORS_ONLN)" \
  -R "$tests" "$@"
