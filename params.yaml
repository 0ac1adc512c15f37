# What `dvc repro` compares. docs/pipeline.md explains every setting.

datasets:
  sample: {file: data/sample.csv, text: message, label: label, k: classes}
  # tweet: {k: classes}                # a corpus of the catalog
  # tickets: {file: data/tickets.csv}  # your own file; without k, each method chooses

methods:
  diffusion:
    neighbours: 15
    rounds: 24
  idrl:
    dimensions: 128
  kcg:
    edges: similarity
  avg-sbert:
    restarts: 5
  tfidf:
    min_texts: 2
  word2vec:
    dimensions: 128
  lda:
    alpha: 0.1
  btm:
    sweeps: 60

seeds: [0, 1, 2]

mlflow_experiment: covey

# What `make serve` runs. docs/production.md explains every setting.
schedules:
  timezone: UTC
  ingest: "*/10 * * * *"
  compare: "0 3 * * 1"

ingest:
  model: covey
  inbox: data/inbox
  outbox: data/outbox
  method: diffusion
  label: label   # files without this column are judged by silhouette
  metric: ami

# Spreads the experiments and the shards over Dask's workers. docs/scale.md explains every setting.
# dask: {scheduler: "tcp://127.0.0.1:8786", storage: .work/shared}
# shards: {model: covey-out/model, files: data/shards/*.csv, out: results/shards}
