# What `make papers` runs for docs/papers.md. docs/pipeline.md explains every setting.

# The corpora that DVC prepares. An experiment can name only these.
datasets:
  tweet: {k: classes}
  gnews_t: {k: classes}
  gnews_s: {k: classes}
  gnews_ts: {k: classes}
  reuters: {k: classes}
  20ng: {k: classes}
  reuters-2500: &reuters-2500 {catalog: reuters, rows: 2500, k: classes}
  20ng-2500: &20ng-2500 {catalog: 20ng, rows: 2500, k: classes}
  reuters-500: &reuters-500 {catalog: reuters, rows: 500, k: classes}
  20ng-500: &20ng-500 {catalog: 20ng, rows: 500, k: classes}

# What an experiment takes if it names none.
methods: {idrl: {}}
seeds: [0, 1, 2]

mlflow_experiment: covey

experiments:
  short-classification:
    timed: false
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
    timed: false
    regroup: true
    protocol: inductive-clustering
    seeds: &ten-runs [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
    datasets: &short-corpora
      tweet: {k: classes}
      gnews_t: {k: classes}
      gnews_s: {k: classes}
      gnews_ts: {k: classes}
    methods: *short-methods

  idrl-pretrained:
    timed: false
    protocol: inductive-clustering
    datasets: *short-corpora
    methods:
      idrl-encoder: {method: idrl, features: encoder}

  idrl-no-k:
    timed: false
    seeds: [0]
    datasets: *short-corpora
    methods:
      k-given: {method: idrl}
      k-chosen: {method: idrl, k: null}

  idrl-departures:
    timed: false
    protocol: inductive-clustering
    seeds: *ten-runs
    datasets: &tweet
      tweet: {k: classes}
    methods:
      idrl: {}
      literal: {method: idrl, activation: sigmoid, squash_output: true, normalise_features: false,
                edge_weights: binary, strengths: false, spelling: false, window: 2, rank: 89,
                max_words: 10000000, drop_stop_words: false, k: 89}
      sigmoid-layers: {method: idrl, activation: sigmoid, squash_output: true}
      raw-features: {method: idrl, normalise_features: false}
      binary-edges: {method: idrl, edge_weights: binary}
      equal-words: {method: idrl, strengths: false}
      no-spelling: {method: idrl, spelling: false}
      window-2: {method: idrl, window: 2}
      rank-k: {method: idrl, rank: 89}
      stop-words: {method: idrl, drop_stop_words: false}
      corpus-k: {method: idrl, k: 89}

  idrl-dimension-classification:
    timed: false
    protocol: classification
    train_shares: [0.3, 0.5, 0.7, 0.9]
    seeds: [0]
    datasets: *tweet
    methods: {idrl: {}}
    sweep: &dimensions
      dimensions: [100, 128, 160, 190]

  idrl-dimension-clustering:
    timed: false
    protocol: inductive-clustering
    datasets: *tweet
    methods: {idrl: {}}
    sweep: *dimensions

  idrl-k:
    timed: false
    protocol: inductive-clustering
    seeds: [0]
    datasets: *short-corpora
    methods: {idrl: {}}
    sweep:
      k: [70, 90, 110, 130, 150, 170, 190]

  long-clustering:
    timed: false
    regroup: true
    datasets:
      reuters: {k: classes}
      20ng: {k: classes}
    methods:
      kcg: {}
      kcg-untrained: {method: kcg, epochs: 0}
      kcg-random-graph: {method: kcg, edges: random}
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

  # BERT and D2C are too slow for the whole corpora on two cores.
  long-samples:
    timed: false
    regroup: true
    datasets:
      reuters-500: *reuters-500
      20ng-500: *20ng-500
    methods:
      kcg: {}
      kcg-bert: {method: kcg, encoder: google-bert/bert-base-uncased}
      avg-bert: {}
      d2c: {}
      tfidf: {}

  kcg-ablations:
    timed: false
    datasets:
      reuters-2500: *reuters-2500
      20ng-2500: *20ng-2500
    methods:
      kcg: {}
      co-occurrence-edges: {method: kcg, edges: co-occurrence}
      position-edges: {method: kcg, edges: position}
      glove-nodes: {method: kcg, node_features: word-vectors}
      vgae: {method: kcg, autoencoder: vgae}
      gae: {method: kcg, autoencoder: gae}
      ae: {method: kcg, autoencoder: ae}
    contrast: [ae, vgae, kcg]

  kcg-departures:
    timed: false
    datasets: &20ng
      20ng-2500: *20ng-2500
    methods:
      kcg: {}
      literal: {method: kcg, distinctive: false, centre: false, scale_counts: false, contrast: false,
                standardise: false, binary_targets: false, feature_weight: 1.0, dropout: 0.5,
                edge_dropout: 0.0, decoder_bias: false, deep_decoder: true, learning_rate: 0.01,
                patience: 10, tolerance: 0.0, epochs: 15}
      common-keywords: {method: kcg, distinctive: false}
      raw-nodes: {method: kcg, centre: false}
      raw-counts: {method: kcg, edges: co-occurrence, scale_counts: false}
      no-contrast: {method: kcg, contrast: false}
      raw-feature-targets: {method: kcg, standardise: false, epochs: 15}
      weighted-edge-targets: {method: kcg, binary_targets: false}
      equal-losses: {method: kcg, feature_weight: 1.0}
      dropout-05: {method: kcg, dropout: 0.5}
      no-edge-dropout: {method: kcg, edge_dropout: 0.0}
      no-decoder-bias: {method: kcg, decoder_bias: false}
      deep-decoder: {method: kcg, deep_decoder: true}
      rate-001: {method: kcg, learning_rate: 0.01}
      patience-10: {method: kcg, patience: 10, tolerance: 0.0, epochs: 15}

  kcg-keywords:
    timed: false
    datasets: *20ng
    methods: {kcg: {}}
    sweep:
      keywords: [10, 20, 50, 100]
      keyword_model: [nmf, lda]
