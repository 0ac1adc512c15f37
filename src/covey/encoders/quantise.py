"""Rewrite an ONNX model's weight multiplications in int8, with one scale per token.

ONNX Runtime's own dynamic quantisation takes one scale from the whole batch, which makes a text's
vector depend on its batch mates.
"""

import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

# x86 without VNNI adds pairs of uint8 x int8 products in 16 bits. With 7-bit weights they fit.
_WEIGHT_LIMIT = 63
_CONSTANTS = {
    "q.last_axis": np.array([-1]),
    "q.step": np.array(1 / 127, np.float32),
    "q.zero": np.array(128, np.uint8),
    "q.floor": np.array(1e-12, np.float32),
}


def quantise(model: ModelProto) -> None:
    """Replace each `x @ W` with `m * (int8(x / m) @ int8(W))`, where m is each row's max |x|."""
    graph = model.graph
    tensors = {tensor.name: tensor for tensor in graph.initializer}
    tensors.update({name: numpy_helper.from_array(v, name) for name, v in _CONSTANTS.items()})
    nodes: list[NodeProto] = []
    quantised: set[str] = set()
    for node in graph.node:
        weight = tensors.get(node.input[1]) if node.op_type == "MatMul" else None
        if weight is None or len(weight.dims) != 2:
            nodes.append(node)
            continue
        x, out = node.input[0], node.output[0]
        if x not in quantised:
            quantised.add(x)
            nodes += _quantise_rows(x)
        tensors.update({tensor.name: tensor for tensor in _quantise_columns(weight)})
        inputs = [f"{x}.q", f"{weight.name}.q", "q.step", f"{weight.name}.scale", "q.zero"]
        nodes += [
            helper.make_node(
                "MatMulIntegerToFloat", inputs, [f"{out}.raw"], domain="com.microsoft"
            ),
            helper.make_node("Mul", [f"{out}.raw", f"{x}.max"], [out]),
        ]
    used = {name for node in nodes for name in node.input}
    kept = [tensor for name, tensor in tensors.items() if name in used]
    for node in nodes:
        del node.metadata_props[:]  # the exporter's stack traces
    rewritten = helper.make_graph(nodes, graph.name, graph.input, graph.output, kept)
    graph.CopyFrom(rewritten)
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


def _quantise_rows(x: str) -> list[NodeProto]:
    node = helper.make_node
    return [
        node("ReduceMax", [x, "q.last_axis"], [f"{x}.high"]),
        node("ReduceMin", [x, "q.last_axis"], [f"{x}.low"]),
        node("Neg", [f"{x}.low"], [f"{x}.depth"]),
        node("Max", [f"{x}.high", f"{x}.depth", "q.floor"], [f"{x}.max"]),
        node("Reciprocal", [f"{x}.max"], [f"{x}.factor"]),
        node("Mul", [x, f"{x}.factor"], [f"{x}.unit"]),
        node("QuantizeLinear", [f"{x}.unit", "q.step", "q.zero"], [f"{x}.q"]),
    ]


def _quantise_columns(weight: TensorProto) -> list[TensorProto]:
    values = numpy_helper.to_array(weight)
    scale = np.maximum(np.abs(values).max(axis=0), 1e-12) / _WEIGHT_LIMIT
    return [
        numpy_helper.from_array(np.round(values / scale).astype(np.int8), f"{weight.name}.q"),
        numpy_helper.from_array(scale.astype(np.float32), f"{weight.name}.scale"),
    ]
