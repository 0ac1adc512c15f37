"""Step three: train GraphSAGE on the word graph, and pool its word vectors into documents."""

import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import torch

from covey.compute.arrays import Array, Sparse, stack, stochastic, unit_rows
from covey.messages.errors import check_choice
from covey.representations import training
from covey.representations.idrl.features import VertexFeatures
from covey.representations.idrl.network import ACTIVATIONS, Sage, negative_sampling_loss
from covey.representations.idrl.sampling import Sampler
from covey.representations.idrl.word_graph import WordGraph, co_occurrence, weigh_edges
from covey.steps.state import State
from covey.steps.step import Stage, Step
from covey.text.terms import count_ids, count_terms, index_of, inverse_frequency, tfidf

_FAN_OUT = (25, 10)
_STEPS_PER_EPOCH = 10
_PAIRS_PER_STEP = 2048
_UPDATE_EPOCHS = 3
_UNSEEN_SHARE = 0.5  # of the mean weight of the words in the fitted texts


@dataclass(eq=False)
class WordEncoder(Step):
    """A document is the weighted sum of its words' vectors, scaled to length 1.

    A word weighs by its `strengths`, its `idf`, both or neither. A fitted word keeps its fitted
    vector. An unseen word goes through both layers with the words around it in its own text as
    neighbours, so other texts in the call do not matter. That only repeats what those words say, so
    with `spelling` it also gets a direction of its own, which is the same in every text.
    """

    name = "encoder training"
    stage = Stage.ENCODER_TRAINING
    window: int = WordGraph.window
    edge_weights: str = VertexFeatures.edge_weights
    dimensions: int = 128
    activation: str = "tanh"
    squash_output: bool = False
    root_weight: bool = False
    score_scale: float = 1.0
    negatives: int = 5
    learning_rate: float = 0.001
    epochs: int = 100
    idf: bool = False
    strengths: bool = True
    spelling: bool = True

    def __post_init__(self) -> None:
        check_choice("activation", self.activation, ACTIVATIONS)

    def fit(self, state: State) -> State:
        self.words_, self.features_ = state.vocabulary, state.word_vectors
        self.counts_ = count_terms(state.tokens, index_of(state.vocabulary))
        self._train(state, {}, self.learning_rate, self.epochs)
        return self.transform(state)

    def update(self, state: State) -> State:
        """Go on training, gently, on the grown graph."""
        self.words_, self.features_ = state.vocabulary, state.word_vectors
        self.index = index_of(state.vocabulary)
        self.counts_.resize(self.counts_.shape[0], len(state.vocabulary))
        self.counts_ = stack([self.counts_, count_terms(state.tokens, self.index)])
        self._train(state, self.weights_, self.learning_rate / 5, min(self.epochs, _UPDATE_EPOCHS))
        return state.adding(vectors=self._pool(self.counts_, self.word_weights_, self.vectors_))

    def _train(self, state: State, start: dict[str, Array], rate: float, epochs: int) -> None:
        self._weigh_words(state.word_strengths)
        graph = weigh_edges(state.word_graph, self.edge_weights)
        with training.seeded(state.seed):
            network = self._new_network()
        for name, weights in start.items():  # new features keep their random weights
            network.state_dict()[name][:, : weights.shape[1]] = torch.as_tensor(weights)
        network.to(training.device())
        features = training.tensor(self.features_)
        optimiser = torch.optim.Adam(network.parameters(), rate)
        sampler: Any = Sampler(graph, state.seed) if graph.nnz else None

        def epoch() -> dict[str, float]:
            layers = [network.neighbourhoods(sampler.neighbours(most)) for most in _FAN_OUT]
            total = 0.0
            for _ in range(_STEPS_PER_EPOCH):
                words = np.column_stack(
                    [
                        *sampler.pairs(_PAIRS_PER_STEP),
                        sampler.negatives(_PAIRS_PER_STEP, self.negatives),
                    ]
                )
                drawn = torch.nn.functional.embedding(
                    training.tensor(words), network(features, *layers)
                )
                target, context, negatives = drawn.split([1, 1, self.negatives], dim=1)
                loss = negative_sampling_loss(
                    target[:, 0], context[:, 0], negatives, self.score_scale
                )
                optimiser.zero_grad()
                loss.backward()
                optimiser.step()
                total += loss.item()
            return {"train_loss": total / _STEPS_PER_EPOCH}

        most = epochs if sampler else 0
        self.weights_, self.curves_ = training.train(
            network, epoch, most, patience=3, tolerance=0.003
        )
        self.network = training.with_weights(network, self.weights_)
        everyone = network.neighbourhoods(graph)
        hidden = network.layer(0, features, features, everyone)
        self.hidden_ = hidden.cpu().numpy()
        self.vectors_ = network.layer(1, hidden, hidden, everyone).cpu().numpy()

    def _weigh_words(self, strengths: Array) -> None:
        weights = strengths if self.strengths else np.ones_like(strengths)
        self.word_weights_ = weights * inverse_frequency(self.counts_) if self.idf else weights
        if self.spelling:
            total = self.word_weights_[self.counts_.indices].sum()
            self.unseen_weight_ = _UNSEEN_SHARE * float(total) / max(1, self.counts_.nnz)
        else:  # a mere guess weighs as the lightest word
            self.unseen_weight_ = float(self.word_weights_.min())

    def loss_curves(self) -> dict[str, list[float]]:
        return self.curves_

    def _new_network(self) -> Sage:
        shape = self.features_.shape[1], self.dimensions
        return Sage(*shape, self.activation, self.squash_output, self.root_weight)

    @cached_property
    def network(self) -> Sage:
        with training.seeded(0):
            return training.with_weights(self._new_network(), self.weights_)

    @cached_property
    def index(self) -> dict[str, int]:
        return index_of(self.words_)

    def transform(self, state: State) -> State:
        known = len(self.words_)
        unseen: dict[tuple[int, str], int] = {}  # the same word in two texts is two vertices
        ids = np.array(
            [
                self.index[word]
                if word in self.index
                else unseen.setdefault((text, word), known + len(unseen))
                for text, words in enumerate(state.tokens)
                for word in words
            ],
            np.int32,
        )
        starts = np.cumsum([0, *map(len, state.tokens)])
        size, vectors = known + len(unseen), self.vectors_
        if unseen:
            links = co_occurrence(ids, starts, size, self.window)[known:]
            guesses = self._unseen_vectors(links)
            if self.spelling:
                guesses = unit_rows(guesses + self._directions([word for _, word in unseen]))
            vectors = np.vstack([vectors, guesses])
        weights = np.append(self.word_weights_, np.full(len(unseen), self.unseen_weight_))
        return state.adding(vectors=self._pool(count_ids(ids, starts, size), weights, vectors))

    def _pool(self, counts: Sparse, weights: Array, vectors: Array) -> Array:
        if self.idf or self.strengths:
            counts = tfidf(counts, weights.astype(np.float32))
        return unit_rows(counts @ vectors)

    def _directions(self, words: list[str]) -> Array:
        """Return a random unit vector for each word, seeded by its spelling."""
        generators = (np.random.default_rng(zlib.crc32(word.encode())) for word in words)
        return unit_rows(np.array([g.standard_normal(self.dimensions, "f") for g in generators]))

    def _unseen_vectors(self, links: Sparse) -> Array:
        """Aggregate for unseen words, whose features are the mean of their fitted neighbours'."""
        unseen = training.tensor(stochastic(links[:, : len(self.words_)]) @ self.features_)
        neighbourhoods = self.network.neighbourhoods(links)
        for number, fitted in enumerate((self.features_, self.hidden_)):
            sources = torch.cat([training.tensor(fitted), unseen])
            unseen = self.network.layer(number, sources, unseen, neighbourhoods)
        return unseen.cpu().numpy()
