# What `dvc repro` compares. docs/pipeline.md explains every setting.

datasets:
  sample: {file: data/sample.csv, text: message, label: label, k: classes}
  # tweet: {k: classes}                # a corpus of the catalog
  # tickets: {file: data/tickets.csv}  # your own file; without k, each method chooses

methods:
  diffusion:
    neighbours: 15
    rounds: 12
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
    train_shares: [0.9]
    seeds: [0, 1, 2]
    datasets:
      tweet: {k: classes, seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]}
      gnews_t: {k: classes}
      gnews_s: {k: classes}
      gnews_ts: {k: classes}
    methods: *short-methods

  long-clustering:
    datasets:
      reuters: {k: classes, seeds: [0, 1, 2]}
      20ng-2000: {catalog: 20ng, rows: 2000, k: classes, seeds: [0]}
    methods:
      tfidf: {}
      lsi: {}
      lpp: {}
      nmf: {}
      lda: {}
      word2vec: {}
      doc2vec: {}
      d2c: {}
      avg-glove: {}
      avg-sbert: {}
      diffusion: {}
      kcg-no-graph: {method: kcg, autoencoder: none}

  long-20ng:
    datasets:
      20ng: {k: classes, seeds: [0]}
    methods:
      kcg-no-graph: {method: kcg, autoencoder: none}
