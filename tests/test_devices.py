"""The graphics card's code runs on PyTorch's `cpu:0` here, and on CUDA where there is one."""

import os
import subprocess
import sys

import numpy as np
import pytest
import torch
from scipy import sparse

from covey import TextClusterer
from covey.cli.main import main
from covey.compute import devices
from covey.compute.arrays import unit_rows
from covey.encoders.load import DEFAULT_ENCODER, encode
from covey.metrics import device_search, neighbours
from covey.metrics.agreement import label_scores
from tests.support import ROOT, planted

CUDA = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
DEVICES = pytest.mark.parametrize("device", ["cpu:0", pytest.param("cuda", marks=CUDA)])


@DEVICES
@pytest.mark.parametrize("parts", ["dense", "sparse", "both"])
def test_a_device_finds_the_same_neighbours(device, parts, monkeypatch):
    vectors = np.random.default_rng(0).normal(size=(300, 16)).astype(np.float32)
    terms = sparse.random(300, 40, 0.6, "csr", np.float32, 0)
    held = {"dense": [vectors], "sparse": [terms], "both": [vectors, terms]}[parts]

    def searches():
        index = neighbours.Index(*held)
        return *index.search_itself(5), *index.search(*(part[:70] for part in held), count=5)

    expected = searches()
    monkeypatch.setenv(devices.VARIABLE, device)
    monkeypatch.setattr(neighbours, "_DEVICE_PAIRS", 0)
    monkeypatch.setattr("covey.metrics.neighbour_loops.collect", None)
    monkeypatch.setattr(device_search, "_CELLS", 300 * 64)
    for found, wanted in zip(searches(), expected, strict=True):
        np.testing.assert_allclose(found, wanted, atol=1e-3)


@DEVICES
def test_a_device_encodes_alike_and_fits(device, monkeypatch):
    texts, labels = planted()
    monkeypatch.setenv(devices.VARIABLE, "cpu")
    expected = unit_rows(encode(DEFAULT_ENCODER, texts))
    monkeypatch.setenv(devices.VARIABLE, device)
    found = unit_rows(encode(DEFAULT_ENCODER, texts))
    assert not np.array_equal(found, expected)
    assert (found * expected).sum(axis=1).min() > 0.97
    for method in ("diffusion", "idrl", "kcg"):
        assert label_scores(labels, TextClusterer(method, 3).fit_predict(texts))["acc"] > 0.9


@pytest.mark.parametrize("name", ["gpu", "cuda:99"])
def test_a_device_that_is_not_there_is_refused(name, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv(devices.VARIABLE, "cpu")
    command = ["cluster", str(ROOT / "data/sample.csv"), "--out", str(tmp_path / "out")]
    assert main([*command, "--device", name]) == 2
    assert f"cannot use the device {name!r}" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_the_processor_is_chosen_without_torch():
    code = "import sys, covey.compute.devices as d; print(d.device(), 'torch' in sys.modules)"
    env = os.environ | {devices.VARIABLE: " CPU "}
    assert subprocess.check_output([sys.executable, "-c", code], env=env).split() == [
        b"cpu",
        b"False",
    ]
