"""Load a sentence-transformers model as it was published. Only a first run needs to."""

import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from covey.encoders.hub import prepare_hub
from covey.encoders.probe import PROBE_TEXTS, Profile, probe_from
from covey.messages.errors import CoveyError

_NOISY = ("torch.onnx", "onnxscript", "transformers", "covey.encoders.onnx_encoder")
_MODULES = "modules.json"
#: They give the length, the prompts and the pooling. A plain transformer has none of them.
_SETTINGS = ("sentence_bert_config.json", "config_sentence_transformers.json", _MODULES)


@dataclass(frozen=True)
class Original:
    """A `SentenceTransformer`, and its commit on the hub unless it came from a folder."""

    model: Any
    revision: str | None

    @cached_property
    def profile(self) -> Profile:
        prompts = {name.lower(): prompt for name, prompt in self.model.prompts.items()}
        default = self.model.prompts.get(self.model.default_prompt_name) or ""
        clustering = prompts.get("clustering") or prompts.get("query") or default
        probes = {prompt: self.probe(prompt) for prompt in {default, clustering}}
        return Profile(self.revision, default, clustering, probes)

    def probe(self, prompt: str) -> str:
        """Return the model's probe under a prompt."""
        return probe_from(self.model.encode(PROBE_TEXTS, prompt=prompt, show_progress_bar=False))


def load_original(name: str, revision: str | None = None) -> Original:
    """Load a model by name or folder, from this machine if it is already here."""
    prepare_hub()
    from sentence_transformers import SentenceTransformer

    for local in (True, False):
        try:
            with quiet():
                commit = None if Path(name).is_dir() else _commit(name, revision, local)
                model = SentenceTransformer(
                    name, device="cpu", revision=commit, local_files_only=local
                )
                return Original(model.float().eval(), commit)
        except CoveyError:
            raise
        except Exception as error:  # the hub, transformers and safetensors each raise their own
            reason = first_line(error)
    raise CoveyError(
        f"Cannot load the encoder {name!r} ({reason}). Check the name and the connection to "
        "huggingface.co, or give the folder of a sentence-transformers model."
    )


def _commit(name: str, revision: str | None, local: bool) -> str:
    """Return a model's commit, once the hub's cache holds whatever settings it has.

    Plain `transformers` downloads a model without them, and sentence-transformers would take
    their absence to mean mean pooling at full length.
    """
    import huggingface_hub as hub
    from huggingface_hub.errors import LocalEntryNotFoundError
    from sentence_transformers.util import ORIGINAL_TRANSFORMER_MODELS

    complete = "/" in name or name.lower() in ORIGINAL_TRANSFORMER_MODELS
    repository = name if complete else f"sentence-transformers/{name}"
    cache = os.environ.get("SENTENCE_TRANSFORMERS_HOME")
    commit = hub.resolve_revision(
        repository, revision=revision, cache_dir=cache, local_files_only=local
    ).resolved
    if not _has_settings(repository, commit, cache):
        with suppress(LocalEntryNotFoundError):
            wanted = ["config.json", *_SETTINGS]
            hub.snapshot_download(
                repository, revision=commit, cache_dir=cache, allow_patterns=wanted
            )
        if not _has_settings(repository, commit, cache):
            raise CoveyError(
                f"Cannot load the encoder {name!r}: this machine lacks its {_MODULES}, which "
                "says how it pools, and huggingface.co cannot be reached. Run once with a "
                "connection, or give the folder of a sentence-transformers model."
            )
    return commit


def _has_settings(repository: str, commit: str, cache: str | None) -> bool:
    """Say whether the hub's cache holds a model's settings, or knows that it has none."""
    import huggingface_hub as hub
    from huggingface_hub.errors import CachedRepoTreeNotFoundError

    try:
        listing = hub.get_cached_repo_tree(repository, revision=commit, cache_dir=cache)
        needed = [file.path for file in listing if file.path in _SETTINGS]
    except CachedRepoTreeNotFoundError:
        needed = [_MODULES]
    # The look-up gives a marker, not None, for a file that the hub has said does not exist.
    return all(hub.try_to_load_from_cache(repository, file, cache, commit) for file in needed)


@contextmanager
def quiet() -> Iterator[None]:
    """Hide the libraries' notes on their own internals. The check of the export is what counts."""
    from transformers.utils import logging as transformers_logging

    bars = transformers_logging.is_progress_bar_enabled()
    levels = {logger: logger.level for logger in map(logging.getLogger, _NOISY)}
    for logger in levels:
        logger.setLevel(logging.ERROR)
    transformers_logging.disable_progress_bar()
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)
        if bars:
            transformers_logging.enable_progress_bar()


def first_line(error: Exception) -> str:
    """Return the kind of a library's error and the start of its message."""
    return f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0][:200]}"
