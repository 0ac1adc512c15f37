"""How close encoding comes to the rate at which this processor multiplies int8 matrices."""

import time

import numpy as np
import onnx
from inputs import corpus_of
from onnx import helper, numpy_helper

from covey.compute.cores import on_all_cores
from covey.encoders.export_cache import export_of
from covey.encoders.load import DEFAULT_ENCODER, load_encoder
from covey.encoders.onnx_encoder import open_session
from covey.text.excerpts import excerpts_of

SHAPE = 384, 384, 1536  # tokens, inputs and outputs of the encoder's largest product


def matrix_rate() -> float:
    """Return the multiply-adds a second of ONNX Runtime's bare product, on all cores."""
    weights = numpy_helper.from_array(np.ones(SHAPE[1:], np.int8), "w")
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["x", "w"], ["y"])],
        "product",
        [helper.make_tensor_value_info("x", onnx.TensorProto.UINT8, SHAPE[:2])],
        [helper.make_tensor_value_info("y", onnx.TensorProto.INT32, SHAPE[::2])],
        [weights],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=10)
    session, rows = open_session(model.SerializeToString()), {"x": np.ones(SHAPE[:2], np.uint8)}
    started = time.perf_counter()
    products = sum(on_all_cores(lambda _: len(session.run(None, rows)), range(2000)))
    return products * float(np.prod(SHAPE)) / (time.perf_counter() - started)


def rates(case: str) -> dict[str, float]:
    """Time encoding with tokenising, and count only the multiply-adds with int8 weights."""
    encoder, texts = load_encoder(DEFAULT_ENCODER), excerpts_of(corpus_of(case).texts)[0]
    tensors = onnx.load(export_of(DEFAULT_ENCODER).folder / "model.onnx").graph.initializer
    weights = sum(np.prod(t.dims) for t in tensors if t.data_type == onnx.TensorProto.INT8)
    tokens = sum(ids.size for _, ids in encoder._batches(texts))
    started = time.perf_counter()
    encoder.compute(texts)
    rate, best = tokens / (time.perf_counter() - started), matrix_rate()
    return {
        "Thousand tokens a second": rate / 1e3,
        "Billion multiply-adds a second": float(rate * weights / 1e9),
        "Bare product": best / 1e9,
        "% of that": float(100 * rate * weights / best),
    }
