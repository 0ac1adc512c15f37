# What `dvc repro` compares. docs/pipeline.md explains every setting.

datasets:
  sample: {file: data/sample.csv, text: message, label: label, k: classes}
  # tweet: {k: classes}                # a corpus of the catalog
  # tickets: {file: data/tickets.csv}  # your own file; without k, each method chooses

methods:
  diffusion:
    neighbours: 15
    rounds: 12
  avg-sbert:
    restarts: 5
  tfidf:
    min_texts: 2

seeds: [0, 1, 2]

mlflow_experiment: covey
