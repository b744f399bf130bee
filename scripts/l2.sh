#!/usr/bin/env bash
# Runs clang-format, clang-tidy and shellcheck.
#
#   scripts/lint.sh [PATTERN]      clang-tidy reads only the targets that match, such as vkbench_gpu
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

# tidy UNITY_FILE: checks a target's sources as one text, so that their headers are parsed once. They are pasted
# together, since the analyzer and several checks pass over included files.
tidy() {
  set -o pipefail
  local pasted=${1%/*}/pasted.cpp sources
  mapfile -t sources < <(sed -n 's/^#include "\(.*\)"/\1/p' "$1" | grep -v "^$PWD/build/")
  cat "${sources[@]}" >"$pasted"
  /usr/bin/time -f "CPU %U $1" -ao /tmp/rd/lintcpu.log clang-tidy-22 -p build --quiet "$pasted" 2>&1 |
    awk -F: -v OFS=: 'FILENAME != "-" { place[NR] = FILENAME ":" FNR; next }
      $1 ~ /pasted.cpp$/ { $2 = place[$2]; sub(/^[^:]*:/, "") } !/warnings? generated/' "${sources[@]}" -
}
export -f tidy

install_missing clang-format-22 clang-tidy-22 shellcheck "${build_packages[@]}" "${test_packages[@]}"
configure test
cp tests/.clang-tidy build/tests/

shellcheck --external-sources .ci/run scripts/*.sh tests/android/adb
find src tests scripts \( -name '*.cpp' -o -name '*.h' -o -name '*.cu' \) -print0 |
  xargs -0 clang-format-22 --dry-run --Werror
# The longest go first. The list comes from the compile commands, which hold no target that has been removed.
grep -o "$root/build/[^\" ]*/${1:-}[^/]*\.dir/Unity/unity_0_cxx\.cxx\"" build/compile_commands.json | tr -d '"' |
  sort -u | xargs -d '\n' ls -S | xargs -d '\n' -n 1 -P "$cores" bash -c "tidy \"\$0\""
echo "lint: clean"
