"""Run a trial of the experiment grid on a worker."""

import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path

from covey.errors import CoveyError
from covey.experiments.results import Result
from covey.reading.corpus import Corpus
from covey.remote import storage

_RESULT = "result.json"
_TURN = threading.Lock()  # torch has one random state for all of a process's threads


def share_corpus(corpus: Corpus, shared: str) -> None:
    """Put a corpus where a `RemoteTrial` looks for it."""
    if not storage.exists(url := _corpus_url(shared, corpus.digest())):
        with tempfile.TemporaryDirectory() as folder:
            corpus.write(file := Path(folder, "corpus.jsonl"))
            storage.upload(file, url)


def _corpus_url(shared: str, digest: str) -> str:
    return f"{shared}/corpora/{digest}.jsonl"


@dataclass(frozen=True)
class RemoteTrial:
    """`wanted` names the trial, and the hashes of the data and code that it must run on."""

    wanted: Result
    shared: str

    @property
    def _url(self) -> str:
        return f"{self.shared}/trials/{self.wanted.key}"

    def __call__(self) -> None:
        """Run the trial and leave its files in shared storage, unless an earlier run did."""
        from covey.experiments.fingerprint import method_hash
        from covey.experiments.trial import run_trial

        trial = self.wanted.trial
        if method_hash(trial.method, trial.parameters) != self.wanted.code_hash:
            raise CoveyError(
                f"A worker has other code or files for {trial.name}. Install this Covey on each, "
                "with any file that a parameter names."
            )
        with _TURN, tempfile.TemporaryDirectory() as name:
            if storage.exists(f"{self._url}/{_RESULT}") and not self.fetch(Path(name, "old")).error:
                return
            source = _corpus_url(self.shared, self.wanted.data_hash)
            corpus = Corpus.read(storage.download(source, Path(name, "corpus.jsonl")))
            folder = Path(name, "result")
            result = run_trial(trial, corpus, folder, Path(name, "steps"), keep_model=False)
            result.git_commit = self.wanted.git_commit
            result.write(folder)
            storage.upload_folder(folder, self._url, _RESULT)

    def fetch(self, folder: Path) -> Result:
        """Copy the finished trial's files to a local folder."""
        return Result.read(storage.download_folder(self._url, folder, _RESULT))
