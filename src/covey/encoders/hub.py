"""Settings for Hugging Face's hub, made before anything is downloaded."""

import os

_LONGEST_WAIT = 24 * 3600  # seconds; its client fails on a timeout of more than 24 days


def prepare_hub() -> None:
    """Turn telemetry off, and make usable a timeout that was set to mean "for ever"."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import constants

    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT)
