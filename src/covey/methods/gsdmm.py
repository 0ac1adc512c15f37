"""The Dirichlet multinomial mixture."""

from covey.grouping.kmeans import TopicKMeans
from covey.methods.method import Method
from covey.representations.bag_of_words import Count, Preprocess
from covey.representations.topics.gsdmm import MultinomialMixture


def build(
    rank: int | None = None,
    alpha: float = MultinomialMixture.alpha,
    beta: float = MultinomialMixture.beta,
    sweeps: int = MultinomialMixture.sweeps,
) -> Method:
    return Method(
        preprocessing=[Preprocess(), Count()],
        representation=[MultinomialMixture(rank, alpha, beta, sweeps)],
        grouping=[TopicKMeans()],
    )
