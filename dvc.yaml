vars:
  # The checkout's own environment if there is one, so that it need not be activated. `dvc exp run`
  # can work in a temporary copy, which has code of its own but no environment.
  - flows: PATH="$DVC_ROOT/.venv/bin:$PATH" PYTHONPATH="src:$PYTHONPATH" python -m flows

stages:
  plan:
    cmd: ${flows} plan
    always_changed: true
    deps:
      - data  # which links any file there that `dvc add` tracks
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
      - results/corpora/${item.dataset}.jsonl

  cluster:
    matrix:
      dataset: ${datasets}
      method: ${methods}
    cmd: ${flows} cluster ${item.dataset} ${item.method}
    deps:
      - results/corpora/${item.dataset}.jsonl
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
      - results/plots

plots:
  - results/plots/comparison.json:
      template: bar_horizontal
      title: Comparison
      x: score
      y: trial
  - results/plots/losses:
      template: simple
      x: epoch
      y: loss
