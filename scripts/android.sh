#!/usr/bin/env bash
# Runs vkbench on an Android device as if it were here: pushes the inputs, runs, and pulls the outputs.
#   scripts/android.sh [--serial SERIAL] [--executable FILE] [vkbench arguments]
# Without --executable it builds one first. With no vkbench arguments it runs `vkbench run`.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

home=${VKBENCH_ANDROID_DIR:-/data/local/tmp/vkbench}
run=$home/run-$$-$RANDOM
# Files keep their paths below this folder, so relative ones work unchanged, in scenarios too.
mirror=$run/files
here=$(pwd -P)

executable=
arguments=() # for vkbench, with absolute paths moved into the mirror
inputs=()
scenarios=()
outputs=()
disassembly=
baselines=baselines # an output too, of the baseline command

fail() {
  echo "android.sh: $1" >&2
  exit "${2:-2}"
}

# quoted WORD...: as text for the device's shell, to which adb hands one unquoted line.
quoted() {
  local word escaped_quote="'\\''"
  for word in "$@"; do
    printf "'%s' " "${word//\'/$escaped_quote}"
  done
}

on_device() { adb shell "$(quoted "$@")" </dev/null; }

# mirrored PATH: sets `remote` to its place on the device.
mirrored() {
  if [[ $1 == /* ]]; then remote=$mirror$1; else remote=$mirror$here/$1; fi
}

# add_path PREFIX PATH: passes on one argument that ends in a path.
add_path() {
  if [[ $2 == /* ]]; then arguments+=("$1$mirror$2"); else arguments+=("$1$2"); fi
}

# add_value FLAG PREFIX VALUE: passes on a flag's value, after the PREFIX that shares its argument.
add_value() {
  local flag=$1 prefix=$2 value=$3
  if [[ ($flag == --output || $flag == --verdict) && $value =~ ^([A-Za-z-]{2,}:)(.*)$ ]]; then
    prefix+=${BASH_REMATCH[1]}
    value=${BASH_REMATCH[2]}
  elif [[ $flag == --buffer || $flag == --expect ]]; then
    [[ ($flag == --expect || $value == *=@*) && $value =~ ^([^=]*=@?)(.*)$ ]] || { arguments+=("$prefix$value") && return; }
    prefix+=${BASH_REMATCH[1]}
    value=${BASH_REMATCH[2]}
  fi
  case $flag in
    --serial) export ANDROID_SERIAL=$value && return ;;
    --executable) executable=$value && return ;;
    --label) arguments+=("$prefix$value") && return ;;
    --dump) outputs+=("$value") ;;
    --verdict) outputs+=("$value") && inputs+=("$value") ;; # so that a failed run retracts the earlier one
    --output) if [[ ${arguments[0]:-} == ab ]]; then outputs+=("${value%.*}".{a,b}."${value##*.}"); else outputs+=("$value"); fi ;;
    --disassembly) disassembly=$value ;;
    --baseline) inputs+=("$value") && baselines=$value ;;
    *) inputs+=("$value") ;;
  esac
  add_path "$prefix" "$value"
}

read_arguments() {
  local flags='--(serial|executable|label|output|dump|disassembly|input|baseline|tunings|verdict|shader|reference|include|buffer|expect)' word
  while (($# > 0)); do
    word=$1
    shift
    case $word in
      -o) word=--output ;;
      -b) word=--buffer ;;
      -I) word=--include ;;
    esac
    if [[ $word =~ ^$flags$ ]]; then
      (($# > 0)) || fail "$word needs a value"
      [[ $word == --serial || $word == --executable ]] || arguments+=("$word")
      add_value "$word" "" "$1"
      shift
    elif [[ $word =~ ^$flags= ]]; then
      add_value "${word%%=*}" "${word%%=*}=" "${word#*=}"
    elif [[ $word == -o* ]]; then
      add_value --output -o "${word#-o}"
    elif [[ $word != -* && -f $word && ${#arguments[@]} -gt 0 ]]; then
      # A scenario, a result file or a shader.
      inputs+=("$word")
      [[ ${arguments[0]} != baseline && " ${arguments[*]:0:2} " != *" run "* ]] || scenarios+=("$word")
      add_path "" "$word"
    else
      arguments+=("$word")
    fi
  done
  ((${#arguments[@]} > 0)) || arguments=(run)
  [[ ${arguments[0]} != baseline ]] || inputs+=("$baselines")
}

# Mistakes should show before the run, not after it.
check_outputs() {
  local path folder
  for path in ${outputs[@]+"${outputs[@]}"}; do
    folder=$(dirname -- "$path")
    [[ ! -d $path && (-w $path || (! -e $path && -d $folder && -w $folder)) ]] || fail "cannot write \"$path\""
  done
}

build_executable() {
  [[ -d ${ANDROID_NDK_HOME:-} && -d ${VCPKG_ROOT:-} ]] ||
    fail "set ANDROID_NDK_HOME and VCPKG_ROOT to build for Android, or give --executable FILE"
  install_missing ninja-build glslang-tools
  configure android
  build build-android
  executable=$root/build-android/vkbench
}

# push PATH [SOURCE]: what is missing here is left for vkbench to report.
push() {
  local source=${2:-$1}
  [[ $source == /* ]] || source=./$source
  mirrored "$1"
  if [[ -d $source ]]; then
    on_device mkdir -p "$remote"
    adb push "$source/." "$remote" >/dev/null
  elif [[ -e $source ]]; then
    on_device mkdir -p "${remote%/*}"
    adb push "$source" "$remote" >/dev/null
  fi
}

# Pushes the inputs that a scenario names. Absolute paths among them are rewritten in the device's copy.
push_scenario_inputs() {
  local scenario=$1 listed text path
  mirrored "$scenario"
  # The run itself will say what is wrong with a scenario.
  listed=$(on_device "$run/vkbench" run "$remote" --list-inputs 2>/dev/null) || return 0
  text=$(<"$scenario")
  while IFS= read -r path; do
    if [[ $path == /* ]]; then
      push "$path"
      text=${text//\""$path"\"/\""$mirror$path"\"}
    elif [[ -n $path ]]; then
      push "$(dirname -- "$scenario")/$path"
    fi
  done <<<"$listed"
  printf '%s\n' "$text" >"$scratch/scenario"
  push "$scenario" "$scratch/scenario"
}

push_all() {
  local path
  on_device mkdir -p "$mirror$here" || fail "no Android device answers; see \`adb devices\` and --serial" 4
  adb push "$executable" "$run/vkbench" >/dev/null
  on_device chmod 755 "$run/vkbench"
  for path in ${inputs[@]+"${inputs[@]}"}; do
    push "$path"
  done
  for path in ${scenarios[@]+"${scenarios[@]}"}; do
    push_scenario_inputs "$path"
  done
  for path in ${outputs[@]+"${outputs[@]}"}; do
    mirrored "$path"
    on_device mkdir -p "${remote%/*}"
  done
}

# adb does not pass signals on, and vkbench must get one to save the finished cases.
# shellcheck disable=SC2317 # called from a trap
forward() { adb shell "kill -$1 \$(cat $(quoted "$run/pid"))" </dev/null || true; }

# Sets `code` to vkbench's exit code.
run_vkbench() {
  local variables=("XDG_CACHE_HOME=$home/cache" ${VKBENCH_DEVICE:+"VKBENCH_DEVICE=$VKBENCH_DEVICE"})
  trap 'forward INT' INT
  trap 'forward TERM' TERM
  # In the background, adb is spared the Ctrl-C and goes on showing the output.
  adb shell "cd $(quoted "$mirror$here") && echo \$\$ >$(quoted "$run/pid") &&
    exec env $(quoted "${variables[@]}" "$run/vkbench" "${arguments[@]}")" </dev/null &
  local adb_process=$!
  while kill -0 "$adb_process" 2>/dev/null; do
    wait "$adb_process" || true # returns early at a signal
  done
  code=0
  wait "$adb_process" || code=$?
  trap - INT TERM
}

# pull_folder PATH: adds the device's files to it, and leaves a copy of them in $scratch/folder.
pull_folder() {
  mirrored "$1"
  on_device mkdir -p "$remote" && rm -rf "$scratch/folder" && adb pull "$remote" "$scratch/folder" >/dev/null &&
    mkdir -p -- "$1" && cp -R -- "$scratch/folder/." "$1"
}

# An update with fewer runs than before has deleted the rest, which must not linger here.
pull_baselines() {
  local path
  pull_folder "$baselines" || return 1
  for path in "$baselines"/*/*.json; do
    [[ -e $scratch/folder/${path#"$baselines"/} ]] || rm -f -- "$path"
  done
}

pull_outputs() {
  local path
  for path in ${outputs[@]+"${outputs[@]}"}; do
    mirrored "$path"
    if on_device test -f "$remote"; then
      adb pull "$remote" "$scratch/output" >/dev/null && cat "$scratch/output" >"$path" || return 1
    fi
  done
  [[ -z $disassembly ]] || pull_folder "$disassembly" || return 1
  [[ ${arguments[0]} != baseline || $code != 0 ]] || pull_baselines || return 1
  # A device that has gone also answers "no such file".
  on_device true
}

read_arguments "$@"
check_outputs
[[ -n $executable ]] || build_executable
[[ -f $executable ]] || fail "cannot read the executable \"$executable\""
command -v adb >/dev/null || install_missing adb

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
push_all
run_vkbench
pull_outputs || fail "cannot fetch the results; they remain on the device below $mirror" 3
on_device rm -r "$run"
exit "$code"
