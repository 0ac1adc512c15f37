vars:
  # The checkout's own environment if there is one, so that it need not be activated.
  - flows: PATH=".venv/bin:$PATH" python -m flows

stages:
  plan:
    cmd: ${flows} plan
    always_changed: true
    outs:
      - results/plan:
          persist: true  # it remembers which trials were retried

  prepare:
    matrix:
      dataset: ${datasets}
    cmd: ${flows} prepare ${item.dataset}
    deps:
      - results/plan/datasets/${item.dataset}.json
    params:
      - datasets.${item.dataset}
    outs:
      - data/corpora/${item.dataset}.jsonl

  cluster:
    matrix:
      dataset: ${datasets}
      method: ${methods}
    cmd: ${flows} cluster ${item.dataset} ${item.method}
    deps:
      - data/corpora/${item.dataset}.jsonl
      - results/plan/trials/${item.dataset}/${item.method}.json
    params:
      - datasets.${item.dataset}
      - methods.${item.method}
      - seeds
    outs:
      - results/runs/${item.dataset}/${item.method}
    metrics:
      - results/metrics/${item.dataset}/${item.method}.json

  # Always runs: a cache hit skips a stage, and MLflow may still lack its result.
  report:
    cmd: ${flows} report
    always_changed: true
    deps:
      - results/runs
    outs:
      - results/leaderboard.csv
