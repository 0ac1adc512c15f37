"""Start encoding before the estimator asks, while one core is still importing scikit-learn."""

import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from covey import progress
from covey.arrays import Array
from covey.encoders.load import encode, is_exported


@dataclass
class _Job:
    name: str
    texts: list[str]
    share: float = 0.0
    cancelled: threading.Event = field(default_factory=threading.Event)
    vectors: Future[Array] = field(init=False)

    def run(self) -> Array:
        with progress.listening(self._note):
            return encode(self.name, self.texts)

    def _note(self, stage: str | None, share: float) -> None:
        self.share = share
        if self.cancelled.is_set():
            raise CancelledError


_job: ContextVar[_Job | None] = ContextVar("encoding ahead", default=None)


@contextmanager
def encoding_ahead(name: str, texts: list[str]) -> Iterator[None]:
    """Encode `texts` in the background during the block, unless the export has yet to be made."""
    job = _Job(name, texts)
    with ThreadPoolExecutor(1) as pool:
        ready = is_exported(name)
        if ready:
            job.vectors = pool.submit(job.run)
        token = _job.set(job if ready else None)
        try:
            yield
        finally:
            job.cancelled.set()
            _job.reset(token)


def encoded_ahead(encoder: object, texts: list[str]) -> Array | None:
    """Wait for and return the vectors of `encoding_ahead`, if it was given the same work."""
    job = _job.get()
    if job is None or (job.name, job.texts) != (encoder, texts):
        return None
    while wait([job.vectors], timeout=0.2).not_done:
        progress.advance(job.share)
    return job.vectors.result()
