"""Run a trial of the experiment grid on a worker."""

import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path

from covey.experiments.results import Result
from covey.messages.errors import CoveyError
from covey.reading.dataset import LabelledTexts
from covey.remote.storage import Address

_RESULT = "result.json"
_ONE_AT_A_TIME = threading.Lock()  # torch has one random state for all of a process's threads


def share_corpus(corpus: LabelledTexts, shared: Address) -> None:
    """Put a corpus where a `RemoteTrial` looks for it."""
    address = _corpus_address(shared, corpus.digest())
    if not address.exists():
        with tempfile.TemporaryDirectory() as folder:
            corpus.write(file := Path(folder, "corpus.jsonl"))
            address.upload(file)


def _corpus_address(shared: Address, digest: str) -> Address:
    return shared / "corpora" / f"{digest}.jsonl"


@dataclass(frozen=True)
class RemoteTrial:
    """`wanted` names the trial, and the hashes of the data and code that it must run on."""

    wanted: Result
    shared: Address

    @property
    def _address(self) -> Address:
        return self.shared / "trials" / self.wanted.key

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
        with _ONE_AT_A_TIME, tempfile.TemporaryDirectory() as scratch:
            if (self._address / _RESULT).exists() and not self.fetch(Path(scratch, "old")).error:
                return
            source = _corpus_address(self.shared, self.wanted.data_hash)
            corpus = LabelledTexts.read(source.download(Path(scratch, "corpus.jsonl")))
            folder = Path(scratch, "result")
            result = run_trial(trial, corpus, folder)
            result.git_commit = self.wanted.git_commit
            result.write(folder)
            self._address.upload_folder(folder, last=_RESULT)

    def fetch(self, folder: Path) -> Result:
        """Copy the finished trial's files to a local folder."""
        return Result.read(self._address.download_folder(folder, last=_RESULT))
