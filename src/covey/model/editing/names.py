"""Keep the names of a model's clusters and themes distinct."""

from collections.abc import Mapping
from dataclasses import replace

from covey.description.names import unused_name
from covey.messages.errors import CoveyError
from covey.model.model import Model


def with_names(model: Model, names: Mapping[int, str]) -> Model:
    """Name many clusters at once. Any other that had such a name gets a keyword after it."""
    final, taken = {}, set[str]()
    keywords = dict(zip(model.names, model.clusters["keywords"], strict=True))
    for cluster in [*names, *sorted(model.names.keys() - names)]:
        name = names.get(cluster, model.names[cluster])
        final[cluster] = unused_name(name, taken, keywords[cluster].split(", "))
        taken.add(final[cluster].casefold())
    return replace(model, clusters=model.clusters.assign(name=model.clusters["cluster"].map(final)))


def with_chosen_names(model: Model, names: Mapping[int, str]) -> Model:
    """Like `with_names`, for names that a person chose, which outlive refits."""
    return replace(with_names(model, names), choices=model.choices.adding(renamed=names))


def checked_name(name: object) -> str:
    """Return a name that a person gave, with single spaces."""
    if not (words := " ".join(str(name).split())):
        raise CoveyError("A name cannot be empty.")
    return words


def cluster_called(model: Model, name: str) -> int | None:
    """Return the cluster that has a name, in any letter case."""
    return next((n for n, own in model.names.items() if own.casefold() == name.casefold()), None)


def check_cluster(model: Model, cluster: int) -> None:
    """Refuse an id that the model does not have."""
    if cluster not in model.names:
        raise CoveyError(
            f"There is no cluster {cluster!r}. Take an id from clusters.csv or clusters_."
        )
