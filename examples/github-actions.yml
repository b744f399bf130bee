# Gates a change on several self-hosted GPUs and merges their results into one comparison.
# Each runner has vkbench on its PATH and a label from the matrix; baselines/ is in the repository.
# To build vkbench on a runner, install GCC 16 and CMake 4.4 and follow docs/building.md.
# Check it with: actionlint -config-file examples/actionlint.yaml examples/github-actions.yml
name: GPU benchmarks
on:
  push:
  workflow_dispatch:
permissions:
  contents: read

jobs:
  gate:
    strategy:
      fail-fast: false
      matrix:
        gpu: [nvidia, amd, intel]
    runs-on: [self-hosted, "${{ matrix.gpu }}"]
    env:
      GPU: ${{ matrix.gpu }}
    steps:
      - uses: actions/checkout@v6
      - run: vkbench run ci --label "$GPU" --baseline baselines -o "$GPU.json" --verdict verdict.md
      - if: ${{ !cancelled() }}
        run: cat verdict.md >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: result-${{ matrix.gpu }}
          path: ${{ matrix.gpu }}.json

  compare:
    needs: gate
    if: ${{ !cancelled() }}
    runs-on: self-hosted
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: result-*
          merge-multiple: true
          path: ${{ runner.temp }}/results
      - run: vkbench compare "$RUNNER_TEMP"/results/*.json -o fleet.html --format markdown >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        with:
          name: comparison
          path: fleet.html
