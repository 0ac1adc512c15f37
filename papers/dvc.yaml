# The papers' experiments. This folder is a DVC project of its own, so that the commands of the
# comparison above it neither run these stages nor miss their outputs.
vars:
  - flows: PATH="$PWD/../.venv/bin:$PATH" PYTHONPATH="$PWD/..:$PWD/../src" COVEY_CHECKOUT=.. python -m flows

stages:
  plan:
    cmd: ${flows} plan_experiments
    always_changed: true
    outs:
      - results/plan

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

  # Finished trials wait in results/trials, so a stage that is interrupted resumes.
  experiment:
    matrix:
      name: ${experiments}
    cmd: ${flows} experiment ${item.name}
    deps:
      - results/corpora
      - results/plan/experiments/${item.name}.json
    outs:
      - results/experiments/${item.name}

  page:
    cmd: PATH="$PWD/../.venv/bin:$PATH" python ../benchmarks/papers.py
    deps:
      - results/experiments
      - ../benchmarks/papers.py
