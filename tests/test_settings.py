"""A mistake in params.yaml is refused in words that name the setting and what it takes."""

import pytest
import yaml

from covey import CoveyError
from covey.experiments.grid import read_experiments
from covey.experiments.settings import read_settings
from covey.operations.inbox import read_batch
from covey.operations.settings import Ingest
from covey.reading.dataset import load_dataset
from covey.remote.settings import Dask, Shards

VALID = {
    "datasets": {"own": {"file": "own.csv"}},
    "methods": {"tfidf": None, "lsi": {}},
    "experiments": {"grid": {}},
    "shards": {"model": "model", "files": "in/*.csv", "out": "out"},
}
MISTAKES = [
    ({"datasets": {"own": {"fiel": "a"}}}, "setting of own: 'fiel'. Did you mean 'file'?"),
    ({"datasets": {"twete": {}}}, "Did you mean 'tweet'?"),
    ({"datasets": {"tweet": {"k": "many"}}}, "must be a whole number or `classes`, not 'many'"),
    ({"datasets": {"tweet": {"rows": 0}}}, "`rows` of tweet must be a whole number from 1, not 0"),
    ({"datasets": {"a b": {}}}, "letters, digits, _ and -, each with its settings"),
    ({"datasets": ["tweet"]}, "as in `name: {}`, not ['tweet']"),
    ({"methods": {"tfdif": {}}}, "Did you mean 'tfidf'?"),
    ({"seeds": [1, 1]}, "different whole numbers, as in [0, 1, 2], not [1, 1]"),
    ({"ingest": {"metric": "amo"}}, "Did you mean 'ami'?"),
    ({"ingest": {"settle_seconds": "soon"}}, "`settle_seconds` of ingest must be a valid number"),
    ({"ingest": "yes"}, "`ingest` must map settings to values"),
    ({"shards": {"model": "m", "out": "o"}}, "`shards` needs `files`: a path or an fsspec address"),
    ({"shards": VALID["shards"] | {"text": 3}}, "a column's name in quotes, or a list of them"),
    ({"dask": {"storage": ["ftp://me:pw@127.0.0.1/x"]}}, "not ['ftp://127.0.0.1/x']"),
    ({"experiments": {"grid": {"protocol": "hole"}}}, "Did you mean 'whole'?"),
    ({"experiments": {"grid": {"sweep": {"k": 3}}}}, "a list of values for each parameter"),
    ({"experiments": {"grid": {"sweep": {"rnak": [1]}}}}, "Did you mean 'rank'?"),
    ({"experiments": {"grid": {"contrast": ["lsi"]}}}, "contrast takes two or more of its methods"),
    ({"experiments": {"grid": {"datasets": {"tweet": {"seeds": 1}}}}}, "`seeds` of tweet must be"),
]


def read_all(folder, content):
    (folder / "params.yaml").write_text(yaml.safe_dump(content))
    settings = read_settings(folder / "params.yaml")
    for name, kind in (("ingest", Ingest), ("dask", Dask), ("shards", Shards)):
        settings.section(name, kind)
    return read_experiments(settings, [])


@pytest.mark.parametrize(("mistake", "message"), MISTAKES)
def test_a_mistake_is_named(tmp_path, mistake, message):
    with pytest.raises(CoveyError) as refusal:
        read_all(tmp_path, VALID | mistake)
    assert message in str(refusal.value)


def test_an_experiment_takes_what_it_leaves_out_from_the_comparison(tmp_path):
    datasets = {"own": {"file": "own.csv"}, "tweet": {"seeds": [7]}}
    grid = {"grid": {"sweep": {"k": [2, 3]}, "datasets": datasets}}
    (experiment,) = read_all(tmp_path, VALID | {"seeds": [4], "experiments": grid})
    trials = [(trial.dataset, trial.title, trial.k, trial.seeds) for trial in experiment.trials()]
    assert trials == [
        (dataset, f"{method} k={k}", k, seeds)
        for dataset, seeds in (("own", [4]), ("tweet", [7]))
        for method in ("lsi", "tfidf")
        for k in (2, 3)
    ]


def test_datasets_and_ingest_read_their_files_in_the_encoding_that_is_set(tmp_path):
    (file := tmp_path / "own.txt").write_bytes("caf\u00e9".encode())
    datasets = {"own": {"file": str(file), "encoding": "cp1252"}}
    (experiment,) = read_all(tmp_path, VALID | {"datasets": datasets})
    as_set = ["caf\u00c3\u00a9"]
    assert load_dataset(experiment.dataset("own")).texts == as_set
    assert read_batch(file, Ingest(encoding="cp1252")).texts == as_set
