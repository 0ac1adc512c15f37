"""Open a sentence-transformers model: as its export on the processor, or else as the original."""

import logging
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from covey.compute import devices
from covey.disk.files import hash_of
from covey.encoders.export_cache import Export, export_key, export_of
from covey.encoders.original import Original, load_original
from covey.encoders.probe import Profile
from covey.encoders.torch_encoder import TorchEncoder

if TYPE_CHECKING:
    from covey.encoders.onnx_encoder import OnnxEncoder

_MOST_OPEN = 4

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Pretrained:
    """A model by its full name or folder. Without a `revision`, it is the one this machine has."""

    name: str
    revision: str | None = None

    def profile(self) -> Profile:
        """Return the model's revision, prompts and probes."""
        export = self._faithful_export()
        return export.profile if export else self._original().profile

    def probe(self, prompt: str) -> str:
        """Return the original's probe under a prompt. That of its own prompts is on record."""
        profile = self.profile()
        if prompt in profile.probes:
            return profile.probes[prompt]
        return Pretrained(self.name, profile.revision)._original().probe(prompt)

    def encoder(self, prompt: str) -> OnnxEncoder | TorchEncoder:
        """Return an encoder that puts `prompt` before each text."""
        if export := self._faithful_export():
            return _onnx_encoder(export.folder, export.checksum, prompt)
        original = self._original()
        identity = [export_key(self.name, original.revision), original.profile.probes, prompt]
        return TorchEncoder(original.model, prompt, hash_of(identity))

    def _faithful_export(self) -> Export | None:
        if devices.device() != devices.CPU:
            return None
        export = export_of(self.name, self.revision)
        if export.flaw:
            _warn_of_flaw(self.name, export.flaw)
            return None
        return export

    def _original(self) -> Original:
        return _original_on(devices.device(), self, export_key(self.name))


@lru_cache(maxsize=_MOST_OPEN)
def _onnx_encoder(folder: Path, checksum: str, prompt: str) -> OnnxEncoder:
    from covey.encoders.onnx_encoder import OnnxEncoder

    return OnnxEncoder(folder, prompt, hash_of([checksum, prompt]))


@lru_cache(maxsize=_MOST_OPEN)
def _original_on(device: str, model: Pretrained, stamp: str) -> Original:
    """With `stamp`, a folder whose files have changed is loaded again."""
    original = load_original(model.name, model.revision)
    original.model.to(device)
    return original


@cache
def _warn_of_flaw(name: str, flaw: str) -> None:
    logger.warning("%s runs through sentence-transformers, which is slower, because %s", name, flaw)
