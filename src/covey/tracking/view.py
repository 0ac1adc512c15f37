"""A shared view of MLflow's table of runs, which otherwise shows no scores."""

import json

from covey.tracking.store import Store

_KEY = "scores"
_METRICS = [f"metrics.`{name}`" for name in ("acc", "ami", "modularity", "clusters", "seconds")]
_NAME, _DATASET, _SOURCE = (f"attributes.`{name}`" for name in ("Run Name", "Dataset", "Source"))


def share_scores(store: Store, experiment: str) -> str:
    """Store the view as MLflow's Share button does. Return what a page's address needs for it."""
    view = {
        "selectedColumns": [_DATASET, _SOURCE, *_METRICS],
        "columnOrder": [_NAME, *_METRICS[:3], _DATASET, _SOURCE],
        "columnWidths": {_NAME: 260, _DATASET: 170},
    }
    store.client.set_experiment_tag(experiment, f"mlflow.sharedViewState.{_KEY}", json.dumps(view))
    return f"&viewStateShareKey={_KEY}"
