# Gates a change on several GPUs and merges their results into one comparison.
# Each runner has vkbench on its PATH and a tag from the matrix; baselines/ is in the repository.
# To build vkbench on a runner, install GCC 16 and CMake 4.4 and follow docs/building.md.
stages: [gate, compare]

gate:
  stage: gate
  parallel:
    matrix:
      - GPU: [nvidia, amd, intel]
  tags: [$GPU]
  script:
    - vkbench run ci --label "$GPU" --baseline baselines -o "result-$GPU.json" --verdict verdict.xml
  artifacts:
    when: always
    paths: [result-*.json]
    reports:
      junit: verdict.xml

compare:
  stage: compare
  when: always
  tags: [nvidia]
  script:
    - vkbench compare result-*.json -o fleet.html
  artifacts:
    paths: [fleet.html]
