"""The biterm topic model."""

from covey.grouping.kmeans import TopicKMeans
from covey.methods.method import Method
from covey.representations.bag_of_words import Count, Preprocess
from covey.representations.topics.btm import Biterms


def build(
    rank: int | None = None,
    window: int = Biterms.window,
    beta: float = Biterms.beta,
    sweeps: int = Biterms.sweeps,
    max_biterms: int = Biterms.max_biterms,
) -> Method:
    return Method(
        preprocessing=[Preprocess(), Count()],
        representation=[Biterms(rank, window, beta, sweeps, max_biterms)],
        grouping=[TopicKMeans()],
    )
