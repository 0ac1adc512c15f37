"""The stages of dvc.yaml. Prefect and its server start only where there is work to do."""

import shutil
from pathlib import Path

import yaml

from covey.errors import CoveyError
from covey.experiments.fingerprint import code_hash, method_hash
from covey.experiments.results import Result, Trial
from covey.experiments.settings import read_settings, variant
from covey.files import hash_of_file, write_json
from covey.reading.catalog import catalog, mirror_file
from covey.reading.folders import files_in
from flows import places, server


def plan() -> None:
    """Write one fingerprint per dataset and per method, for the later stages to depend on.

    dvc.yaml cannot say "this file, if the dataset has one" or "the code that this method imports".
    """
    settings = read_settings()
    reader = code_hash("covey.reading.corpus")
    for name in settings.datasets:
        dataset = settings.dataset(name)
        entry = dataset.catalog or name
        file = Path(dataset.file) if dataset.file else mirror_file(entry)
        if dataset.file and not Path(dataset.file).exists():
            raise CoveyError(f"There is no file {file} for the dataset {name}. Check params.yaml.")
        source = _hashes(file) if file and file.exists() else catalog()[entry]["files"]
        write_json(places.PLAN / "datasets" / f"{name}.json", {"source": source, "code": reader})
    for name, settings_of_method in settings.methods.items():
        code = method_hash(*variant(name, settings_of_method))
        write_json(places.PLAN / "methods" / f"{name}.json", {"code": code})


def _hashes(source: Path) -> dict[str, str]:
    files = files_in(source) if source.is_dir() else [source]
    return {file.relative_to(source).as_posix(): hash_of_file(file) for file in files}


def prepare(dataset: str) -> None:
    """Read or download one dataset."""
    server.connect()
    from flows import compare

    compare.prepare(dataset)


def cluster(dataset: str, method: str) -> None:
    """Run one trial. If it fails, its flow fails but not the stage, so that the others go on."""
    server.connect()
    from flows import compare

    compare.cluster(dataset, method, return_state=True)


def report() -> None:
    """Bring MLflow up to date and print the leaderboard. Fail if any trial did."""
    from covey.experiments.comparison import as_text, leaderboard
    from covey.spreadsheet import write_frame
    from flows.publish import publish

    settings = read_settings()
    results = {folder: Result.read(folder) for folder in map(places.run, settings.trials())}
    board = leaderboard(list(results.values()))
    write_frame(places.LEADERBOARD, board)
    publish(settings.mlflow_experiment, results, {"leaderboard": board})
    print(
        f"\n{as_text(board)}\n\nSaved as {places.LEADERBOARD}. Open MLflow and Prefect: make ui\n"
    )
    if failed := [result.trial for result in results.values() if result.error]:
        for trial in failed:
            _forget(trial)
        names = ", ".join(f"{trial.name} on {trial.dataset}" for trial in failed)
        raise CoveyError(f"Failed: {names}. The next `dvc repro` tries again.")


def _forget(trial: Trial) -> None:
    """Make DVC run a failed trial again: drop its output, and both records of it."""
    from dvc.repo import Repo
    from dvc.utils.serialize import modify_yaml

    with modify_yaml("dvc.lock") as lock:
        lock.get("stages", {}).pop(f"cluster@{trial.dataset}-{trial.name}", None)

    with Repo() as repo:
        entries = [path for path in Path(repo.stage_cache.cache_dir).rglob("*") if path.is_file()]
    folder = places.run(trial)
    for entry in sorted(entries, key=lambda path: path.stat().st_mtime, reverse=True):
        if any(Path(out["path"]) == folder for out in yaml.safe_load(entry.read_bytes())["outs"]):
            shutil.rmtree(entry.parent)  # DVC fails on a key whose folder is empty
            break
    shutil.rmtree(folder)
