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

# What `make papers` runs for docs/papers.md. `dvc repro` leaves these alone.
experiments:
  short-classification:
    protocol: classification
    train_shares: [0.3, 0.5, 0.7, 0.9]
    datasets:
      tweet: {k: classes, seeds: [0, 1, 2]}
      gnews_t: {k: classes, seeds: [0]}
      gnews_s: {k: classes, seeds: [0]}
      gnews_ts: {k: classes, seeds: [0]}
    methods: &short-methods
      idrl: {}
      idrl-untrained: {method: idrl, epochs: 0}
      graph-nmf: {}
      word2vec: {}
      sif: {}
      btm: {}
      gsdmm: {}
      tfidf: {}
      diffusion: {}

  short-clustering:
    protocol: inductive-clustering
    seeds: &ten-runs [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
    datasets: &short-corpora
      tweet: {k: classes}
      gnews_t: {k: classes}
      gnews_s: {k: classes}
      gnews_ts: {k: classes}
    methods: *short-methods

  idrl-pretrained:
    protocol: inductive-clustering
    datasets: *short-corpora
    methods:
      idrl-encoder: {method: idrl, features: encoder}

  idrl-no-k:
    seeds: [0]
    datasets: *short-corpora
    methods:
      k-given: {method: idrl}
      k-chosen: {method: idrl, k: null}

  idrl-departures:
    protocol: inductive-clustering
    seeds: *ten-runs
    datasets: &tweet
      tweet: {k: classes}
    methods:
      idrl: {}
      literal: {method: idrl, activation: sigmoid, squash_output: true, normalise_features: false,
                edge_weights: binary, strengths: false, spelling: false, window: 2, rank: 89,
                max_words: 10000000}
      sigmoid-layers: {method: idrl, activation: sigmoid, squash_output: true}
      raw-features: {method: idrl, normalise_features: false}
      binary-edges: {method: idrl, edge_weights: binary}
      equal-words: {method: idrl, strengths: false}
      no-spelling: {method: idrl, spelling: false}
      window-2: {method: idrl, window: 2}
      rank-k: {method: idrl, rank: 89}

  idrl-dimension-classification:
    protocol: classification
    train_shares: [0.3, 0.5, 0.7, 0.9]
    seeds: [0]
    datasets: *tweet
    methods: {idrl: {}}
    sweep: &dimensions
      dimensions: [100, 128, 160, 190]

  idrl-dimension-clustering:
    protocol: inductive-clustering
    datasets: *tweet
    methods: {idrl: {}}
    sweep: *dimensions

  idrl-k:
    protocol: inductive-clustering
    seeds: [0]
    datasets: *short-corpora
    methods: {idrl: {}}
    sweep:
      k: [70, 90, 110, 130, 150, 170, 190]

  long-clustering:
    datasets:
      reuters: {k: classes}
      20ng: {k: classes, seeds: [0]}
    methods:
      kcg: {}
      kcg-untrained: {method: kcg, epochs: 0}
      kcg-no-graph: {method: kcg, autoencoder: none}
      tfidf: {}
      lsi: {}
      lpp: {}
      nmf: {}
      lda: {}
      word2vec: {}
      doc2vec: {}
      avg-glove: {}
      avg-sbert: {}
      diffusion: {}
    contrast: [kcg, avg-sbert]

  # BERT and D2C are too slow for the whole corpora on two cores.
  long-samples:
    seeds: [0]
    datasets:
      reuters-500: {catalog: reuters, rows: 500, k: classes}
      20ng-500: {catalog: 20ng, rows: 500, k: classes}
    methods:
      kcg: {}
      kcg-bert: {method: kcg, encoder: google-bert/bert-base-uncased}
      avg-bert: {}
      d2c: {}
      tfidf: {}
      diffusion: {}

  kcg-ablations:
    seeds: [0]
    datasets:
      reuters: {k: classes}
      20ng-3000: {catalog: 20ng, rows: 3000, k: classes}
    methods:
      kcg: {}
      co-occurrence-edges: {method: kcg, edges: co-occurrence}
      position-edges: {method: kcg, edges: position}
      all-edges: {method: kcg, edges: all}
      glove-nodes: {method: kcg, node_features: word-vectors}
      vgae: {method: kcg, autoencoder: vgae}
      gae: {method: kcg, autoencoder: gae}
      ae: {method: kcg, autoencoder: ae}
      tfidf: {}
      diffusion: {}

  kcg-departures:
    seeds: [0]
    datasets: &reuters
      reuters: {k: classes}
    methods:
      kcg: {}
      literal: {method: kcg, contrast: false, standardise: false, binary_targets: false,
                edge_dropout: 0.0, learning_rate: 0.01, patience: 10}
      no-contrast: {method: kcg, contrast: false}
      raw-feature-targets: {method: kcg, standardise: false}
      weighted-edge-targets: {method: kcg, binary_targets: false}
      no-edge-dropout: {method: kcg, edge_dropout: 0.0}
      rate-001: {method: kcg, learning_rate: 0.01}
      patience-10: {method: kcg, patience: 10}

  kcg-keywords:
    seeds: [0]
    datasets: *reuters
    methods: {kcg: {}}
    sweep:
      keywords: [10, 20, 50, 100]
      keyword_model: [nmf, lda]
