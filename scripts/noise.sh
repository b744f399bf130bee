#!/usr/bin/env bash
# Shows whether this machine is quiet enough for a threshold. Needs jq.
#
#   scripts/noise.sh [SCENARIO [THRESHOLD [RUNS [FOLDER]]]]      defaults: ci 2 20 build/noise
#
# It makes a baseline and gates RUNS runs of unchanged code against it. Then it gates RUNS more, each against a
# baseline in which one case's times are divided by FACTOR (default: 1 + twice the threshold).
# VKBENCH names the executable, and VKBENCH_DEVICE the device.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
vkbench=${VKBENCH:-$root/build/vkbench}
scenario=${1:-ci}
threshold=${2:-2}
runs=${3:-20}
folder=${4:-$root/build/noise}
factor=${FACTOR:-$(jq -n "1 + ${threshold%\%} / 50")}

# gate NAME BASELINE: one gated run, whose exit code is added to a list of NAME's kind.
gate() {
  local code=0 start=$SECONDS
  "$vkbench" run "$scenario" --baseline "$2" --threshold "$threshold" -o "$folder/$1.json" \
    --verdict "$folder/verdict-$1.json" >"$folder/$1.txt" 2>&1 || code=$?
  echo "$1: exit code $code after $((SECONDS - start)) s"
  echo "$code" >>"$folder/${1%-*}-codes.txt"
}

# plant ID: makes that case look slower, in a copy of the baseline.
plant() {
  mkdir -p "$folder/planted"
  for file in "$folder"/baseline/*/*.json; do
    jq --arg id "$1" --argjson factor "$factor" \
      '(.results[] | select(.id == $id) | (.seconds, .samples) | .. | numbers) /= $factor' \
      "$file" >"$folder/planted/${file##*/}"
  done
}

if [[ -e $folder/baseline ]]; then
  echo "noise.sh: $folder holds an earlier measurement; remove it or name another folder" >&2
  exit 2
fi
"$vkbench" baseline create "$scenario" --baseline "$folder/baseline"
for ((i = 1; i <= runs; i++)); do
  gate "unchanged-$i" "$folder/baseline"
done
mapfile -t ids < <(jq -r '.cases[] | select(.gated and .change) | .id' "$folder/verdict-unchanged-1.json")
for ((i = 1; i <= runs; i++)); do
  plant "${ids[((i - 1) * ${#ids[@]} / runs)]}"
  gate "slower-$i" "$folder/planted"
done

printf '\n%-60s %9s %8s\n' case deviation range
jq -rs '[.[].cases[] | select(.gated and .change)] | group_by(.id)[] | map(.rate) as $rates
  | ($rates | add / length) as $mean
  | [.[0].id, ($rates | map(pow(. / $mean - 1; 2)) | add / length | sqrt * 100), ($rates | (max - min) / $mean * 100)]
  | @tsv' "$folder"/verdict-unchanged-*.json | LC_ALL=C awk -F '\t' '{printf "%-60s %8.2f%% %7.2f%%\n", $1, $2, $3}'
tally() { sort "$folder/$1-codes.txt" | uniq -c | awk '{print "  exit code " $2 ": " $1 " runs"}'; }
printf '\nUnchanged code:\n%s\nOne case %s times as slow:\n%s\n' "$(tally unchanged)" "$factor" "$(tally slower)"
