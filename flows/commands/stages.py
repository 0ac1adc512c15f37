"""The stages of dvc.yaml. Prefect and its server start only where there is work to do."""

import uuid
from dataclasses import asdict
from pathlib import Path

from covey.disk.files import hash_of, hash_of_file, read_json, write_json
from covey.experiments.fingerprint import code_hash, method_hash
from covey.experiments.grid import read_experiments
from covey.experiments.results import Result, Trial
from covey.experiments.settings import Settings, read_settings
from covey.messages.errors import CoveyError
from covey.reading.catalog import catalog, mirror_file
from covey.reading.folders import files_in
from covey.servers import prefect_server
from flows.commands import jobs
from flows.comparison import places


def plan() -> None:
    """Check params.yaml, and write fingerprints for the later stages to depend on.

    dvc.yaml cannot say "this file, if the dataset has one" or "the code that this method imports".
    """
    settings = read_settings()
    _plan_datasets(settings)
    for trial in settings.trials():
        code = method_hash(trial.method, trial.parameters)
        write_json(places.trial_plan(trial), {"code": code, "retry": _retry_token(trial)})


def _plan_datasets(settings: Settings) -> None:
    reader = code_hash("covey.reading.dataset")
    for name in settings.datasets:
        dataset = settings.dataset(name)
        entry = dataset.catalog or name
        file = Path(dataset.file) if dataset.file else mirror_file(entry)
        if dataset.file and not Path(dataset.file).exists():
            raise CoveyError(f"There is no file {file} for the dataset {name}. Check params.yaml.")
        source = _hashes(file) if file and file.exists() else catalog()[entry]["files"]
        write_json(places.dataset_plan(name), {"source": source, "code": reader})


def _retry_token(trial: Trial) -> str | None:
    """Return a value that changes after each failure of the trial, so that DVC runs it again.

    It stays after a success, or DVC would restore the failure that it cached under the old value.
    """
    result, earlier_plan = Result.find(places.run(trial)), places.trial_plan(trial)
    if result and result.error:
        return uuid.uuid4().hex
    return read_json(earlier_plan)["retry"] if earlier_plan.exists() else None


def _hashes(source: Path) -> dict[str, str]:
    files = files_in(source) if source.is_dir() else [source]
    return {file.relative_to(source).as_posix(): hash_of_file(file) for file in files}


def plan_experiments() -> None:
    """Like `plan`, for a dvc.yaml whose stages are the entries of `experiments`."""
    settings = read_settings()
    _plan_datasets(settings)
    for grid in read_experiments(settings, []):
        trials = [[asdict(t), method_hash(t.method, t.parameters)] for t in grid.trials()]
        write_json(places.experiment_plan(grid.name), hash_of([trials, grid.contrast]))


def experiment(name: str) -> None:
    """Run one experiment, on the datasets that `prepare` wrote."""
    jobs.experiments([name], prepared=True)


def prepare(dataset: str) -> None:
    """Read or download one dataset."""
    prefect_server.connect()
    from flows.comparison import trials

    trials.prepare(dataset)


def cluster(dataset: str, method: str) -> None:
    """Run one trial. If it fails, its flow fails but not the stage, so that the others go on."""
    prefect_server.connect()
    from flows.comparison import trials

    trials.cluster(dataset, method, return_state=True)


def report() -> None:
    """Bring MLflow up to date and print the leaderboard. Fail if any trial did."""
    from covey.disk.spreadsheet import write_frame
    from covey.experiments.comparison import as_text, leaderboard
    from covey.experiments.plots import write_plots
    from flows.comparison.publish import publish

    settings = read_settings()
    results = {
        folder: Result.read(folder).with_circumstances(places.CIRCUMSTANCES)
        for folder in map(places.run, settings.trials())
    }
    board = leaderboard(list(results.values()))
    write_frame(places.LEADERBOARD, board)
    write_plots(places.PLOTS, board, list(results.values()))
    publish(settings.mlflow_experiment, results, {"leaderboard": board})
    print(
        f"\n{as_text(board)}\n\nSaved as {places.LEADERBOARD}. Open MLflow and Prefect: make ui\n"
    )
    if failed := [result.trial for result in results.values() if result.error]:
        names = ", ".join(f"{trial.name} on {trial.dataset}" for trial in failed)
        raise CoveyError(f"Failed: {names}. The next `dvc repro` tries again.")
