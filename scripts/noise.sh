#!/usr/bin/env bash
# Shows whether this machine is quiet enough for a threshold. Needs python3.
#
#   scripts/noise.sh [SCENARIO [THRESHOLD [RUNS [FOLDER]]]]      defaults: ci 2 20 build/noise
#
# It makes a baseline and gates RUNS runs of unchanged code against it. Then it plants a slowdown, by dividing
# the baseline's times by FACTOR (default: 1 + twice the threshold), and checks the saved runs again.
# VKBENCH names the executable, and VKBENCH_DEVICE the device.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
vkbench=${VKBENCH:-$root/build/vkbench}
scenario=${1:-ci}
threshold=${2:-2}
runs=${3:-20}
folder=${4:-$root/build/noise}

if [[ -e $folder/baseline ]]; then
  echo "noise.sh: $folder holds an earlier measurement; remove it or name another folder" >&2
  exit 2
fi
"$vkbench" baseline create "$scenario" --baseline "$folder/baseline"
for ((i = 1; i <= runs; i++)); do
  code=0
  "$vkbench" run "$scenario" --baseline "$folder/baseline" --threshold "$threshold" \
    -o "$folder/run-$i.json" >"$folder/run-$i.txt" || code=$?
  echo "run $i of $runs: exit code $code"
  echo "$code" >>"$folder/exit-codes.txt"
done

python3 - "$vkbench" "$folder" "${threshold%\%}" "${FACTOR:-}" <<'PYTHON'
import collections, json, pathlib, statistics, subprocess, sys

vkbench, folder, threshold = sys.argv[1], pathlib.Path(sys.argv[2]), sys.argv[3]
factor = float(sys.argv[4] or 1 + float(threshold) / 50)

# A case's verdict does not depend on the others' times, so one check tries every case at once.
planted = folder / "planted"
planted.mkdir(exist_ok=True)
for file in folder.glob("baseline/*/*.json"):
    record = json.loads(file.read_bytes())
    for row in record["results"]:
        if row["seconds"]:
            row["seconds"] = {key: time and time / factor for key, time in row["seconds"].items()}
    (planted / file.name).write_text(json.dumps(record))

cases = collections.defaultdict(list)
for file in folder.glob("run-*.json"):
    check = [vkbench, "check", file, "--baseline", planted, "--threshold", threshold, "--format", "json"]
    for case in json.loads(subprocess.run(check, stdout=subprocess.PIPE).stdout)["cases"]:
        if case["gated"] and case["change"]:
            cases[case["id"]].append(case)

print(f"\n{'case':60} deviation   range  caught at {factor:g}x")
for name, trials in cases.items():
    rates = [trial["rate"] for trial in trials]
    middle = statistics.median(rates)
    caught = sum(trial["verdict"] == "slower" for trial in trials)
    print(f"{name:60} {statistics.pstdev(rates) / middle:9.2%} {(max(rates) - min(rates)) / middle:7.2%}"
          f"  {caught} of {len(trials)}")
codes = collections.Counter((folder / "exit-codes.txt").read_text().split())
verdicts = collections.Counter(trial["verdict"] for trials in cases.values() for trial in trials)
print("\nUnchanged code:", ", ".join(f"exit code {code} in {n} runs" for code, n in sorted(codes.items())))
print(f"Baseline times divided by {factor:g}:", ", ".join(f"{n} {name}" for name, n in verdicts.most_common()))
PYTHON
