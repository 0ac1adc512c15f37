"""The stages of a trial, each a Prefect task. A method's steps say which stage they belong to."""

from collections.abc import Callable
from typing import Any

from tasks.work import task_named

preprocess = task_named("preprocess", "Clean the texts, and split, count and weight their words.")
graph_build = task_named("graph build", "Link words, keywords or texts into a graph.")
nmf = task_named("NMF", "Factorise a matrix into non-negative features.")
encoder_training = task_named("encoder training", "Train a graph network on the corpus.")
baselines = task_named("baselines", "Fit a method that the others are compared with.")
encode = task_named("encode", "Turn texts into vectors with a pretrained encoder.")
grouping = task_named("grouping", "Part the texts into clusters.")
evaluation = task_named("evaluation", "Transform held-out texts, score, and make the report.")

STAGES: dict[str, Any] = {
    stage.name: stage
    for stage in (
        preprocess,
        graph_build,
        nmf,
        encoder_training,
        baselines,
        encode,
        grouping,
        evaluation,
    )
}


def perform[Returned](stage: str, name: str, work: Callable[[], Returned]) -> Returned:
    """Do one step's work in its stage's task. Prefect's UI shows the run under the step's name."""
    return STAGES[stage].with_options(task_run_name=name)(work)
