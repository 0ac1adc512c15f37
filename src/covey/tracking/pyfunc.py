"""A saved Covey model as an MLflow pyfunc model, with no pickle."""

import re
from importlib import metadata
from pathlib import Path
from typing import Any

import mlflow
import pandas as pd
from mlflow.exceptions import MlflowException
from mlflow.models.model import ModelInfo

import covey


class _Predictor:
    def __init__(self, folder: str) -> None:
        self._model = covey.load(folder)

    def predict(self, model_input: Any, params: Any = None) -> pd.DataFrame:
        try:
            answers = self._model.assign(_texts_in(model_input))
        except covey.CoveyError as error:
            # MLflow's server answers this kind of error with status 400.
            raise MlflowException.invalid_parameter_value(str(error)) from None
        if (empty := answers["cluster"] < 0).any():  # JSON has null, but no NaN
            answers["confidence"] = answers["confidence"].astype(object).mask(empty, None)
        return answers


def _texts_in(request: Any) -> list[Any]:
    """Accept a list of strings, or a table with a single column or one called `text`."""
    if isinstance(request, list) and request and all(isinstance(row, dict) for row in request):
        request = pd.DataFrame(request)
    if isinstance(request, dict | pd.DataFrame):
        names = ["text"] if "text" in request else list(request)
        if len(names) != 1:
            raise covey.CoveyError("Send a list of texts, or a table with a column called `text`.")
        request = request[names[0]]
    texts = request.tolist() if hasattr(request, "tolist") else request
    texts = texts if isinstance(texts, list) else [texts]
    if not all(isinstance(text, str) or pd.isna(text) is True for text in texts):
        raise covey.CoveyError("Every text must be a string or null.")
    return texts


def _load_pyfunc(data_path: str) -> _Predictor:
    return _Predictor(data_path)


def log_model(run_id: str, folder: Path) -> ModelInfo:
    """Log a saved model to a run that is still open, with the code that loads it."""
    with mlflow.start_run(run_id):
        return mlflow.pyfunc.log_model(
            name="model",
            loader_module=__name__,
            data_path=str(folder),
            # Covey itself travels as code: a requirement of that name would be looked up on PyPI.
            code_paths=[str(Path(covey.__file__).parent)],
            pip_requirements=_requirements(),
        )


def _requirements() -> list[str]:
    needs = [need for need in metadata.requires("covey") or [] if "extra ==" not in need]
    names = ["mlflow", *(re.split(r"[^\w-]", need)[0] for need in needs)]
    return [f"{name}=={metadata.version(name).partition('+')[0]}" for name in names]
