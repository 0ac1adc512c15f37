"""Rewrite an ONNX model's weight multiplications in int8, with no scale shared between texts.

ONNX Runtime's own dynamic quantisation takes one scale from the whole batch, which makes a text's
vector depend on its batch mates. Here the output of a layer norm, which is bounded, gets fixed
scales from a calibration. Any other input gets one scale per token.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from covey.compute.arrays import Array

# x86 without VNNI adds pairs of uint8 x int8 products in 16 bits. With 7-bit weights they fit.
_WEIGHT_LIMIT = 63
_GELU_DEPTH = 0.171  # GELU never falls further below 0
_HEADROOM = 1.2  # over the largest value that the calibration saw

#: Runs a serialised model on calibration texts, and yields the named outputs for each text.
Calibrate = Callable[[bytes, list[str]], Iterable[list[Array]]]


def quantise(model: ModelProto, calibrate: Calibrate) -> None:
    """Replace each `x @ W` in the model."""
    graph = model.graph
    rewrite = _Rewrite(graph.initializer)
    products = {node.output[0]: node for node in graph.node if rewrite.has_weights(node)}
    normed = {node.output[0] for node in graph.node if node.op_type == "LayerNormalization"}
    gelus = {node.output[0] for node in graph.node if node.op_type == "Gelu"}
    peaks = _peaks(model, sorted(normed & {node.input[0] for node in products.values()}), calibrate)
    for node in graph.node:
        del node.metadata_props[:]  # the exporter's stack traces
        if node.op_type == "Gelu":  # by tanh it is 40% faster, and off by less than int8 can tell
            del node.attribute[:]
            node.attribute.append(helper.make_attribute("approximate", "tanh"))
        if node.op_type == "ReduceSum":
            rewrite.in_double(node)
        elif node.output[0] not in products:
            rewrite.keep(node)
        elif node.input[0] in peaks:
            rewrite.with_fixed_scales(node, peaks[node.input[0]])
        else:
            rewrite.with_token_scales(node, after_gelu=node.input[0] in gelus)
    used = {name for node in rewrite.nodes for name in node.input}
    kept = [tensor for name, tensor in rewrite.tensors.items() if name in used]
    graph.CopyFrom(helper.make_graph(rewrite.nodes, graph.name, graph.input, graph.output, kept))
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


def _peaks(model: ModelProto, names: list[str], calibrate: Calibrate) -> dict[str, Array]:
    """Return the largest magnitude of each channel of the named values."""
    if not names:
        return {}
    model.graph.output.extend(ValueInfoProto(name=name) for name in names)
    by_batch = [
        [np.abs(value).reshape(-1, value.shape[-1]).max(axis=0) for value in values]
        for values in calibrate(model.SerializeToString(), names)
    ]
    del model.graph.output[-len(names) :]
    return {name: np.max(peaks, axis=0) for name, *peaks in zip(names, *by_batch, strict=True)}


class _Rewrite:
    """Collects the nodes and constants of the new graph."""

    def __init__(self, tensors: Iterable[Any]) -> None:
        self.tensors = {tensor.name: tensor for tensor in tensors}
        self.nodes: list[NodeProto] = []
        self._quantised: dict[str, tuple[str, str]] = {}
        self._zero = self._constant(np.uint8(128))

    def has_weights(self, node: NodeProto) -> bool:
        weights = self.tensors.get(node.input[1]) if node.op_type == "MatMul" else None
        return weights is not None and len(weights.dims) == 2

    def keep(self, node: NodeProto) -> None:
        """Keep a node, or make it the bias of the integer product just before it."""
        last = self.nodes[-1] if self.nodes else NodeProto()
        lacks_bias = last.op_type == "MatMulIntegerToFloat" and len(last.input) == 5
        if lacks_bias and node.op_type == "Add" and node.input[0] == last.output[0]:
            bias = node.input[1]
            if bias in self.tensors and len(self.tensors[bias].dims) == 1:
                last.input.extend(["", bias])
                last.output[0] = node.output[0]
                return
        self.nodes.append(node)

    def in_double(self, node: NodeProto) -> None:
        """A batch of one text is summed in another order, which shows in float32."""
        x, result = node.input[0], node.output[0]
        node.input[0] = self._add("Cast", x, to=TensorProto.DOUBLE)
        node.output[0] = f"{result}.double"
        self.nodes += [node, helper.make_node("CastLike", [node.output[0], x], [result])]

    def with_fixed_scales(self, node: NodeProto, peaks: Array) -> None:
        """(x / s) @ (s W), where s hands half of each outlying channel's size to the weights."""
        x = node.input[0]
        smoothing = np.sqrt(np.maximum(peaks, np.median(peaks)))
        if x not in self._quantised:
            step = self._constant(np.float32(_HEADROOM * (peaks / smoothing).max() / 127))
            smoothed = self._add("Mul", x, self._constant(1 / smoothing))
            self._quantised[x] = self._add("QuantizeLinear", smoothed, step, self._zero), step
        self._product(*self._quantised[x], self._weights(node) * smoothing[:, None])
        self.nodes[-1].output[0] = node.output[0]

    def with_token_scales(self, node: NodeProto, after_gelu: bool) -> None:
        """m ((x / m) @ W), where m is each token's largest magnitude."""
        x, last_axis = node.input[0], self._constant(np.array([-1]))
        if after_gelu:
            depths = [self._constant(np.float32(_GELU_DEPTH))]
        else:
            low = self._add("ReduceMin", x, last_axis)
            depths = [self._add("Neg", low), self._constant(np.float32(1e-12))]
        peak = self._add("Max", self._add("ReduceMax", x, last_axis), *depths)
        unit = self._add("Mul", x, self._add("Reciprocal", peak))
        step = self._constant(np.float32(1 / 127))
        quantised = self._add("QuantizeLinear", unit, step, self._zero)
        self._add("Mul", self._product(quantised, step, self._weights(node)), peak)
        self.nodes[-1].output[0] = node.output[0]

    def _weights(self, node: NodeProto) -> Array:
        return numpy_helper.to_array(self.tensors[node.input[1]])

    def _product(self, x: str, step: str, weights: Array) -> str:
        scales = (np.maximum(np.abs(weights).max(axis=0), 1e-12) / _WEIGHT_LIMIT).astype(np.float32)
        rounded = self._constant(np.round(weights / scales).astype(np.int8))
        inputs = x, rounded, step, self._constant(scales), self._zero
        return self._add("MatMulIntegerToFloat", *inputs, domain="com.microsoft")

    def _constant(self, value: Any) -> str:
        name = f"int8.constant{len(self.tensors)}"
        self.tensors[name] = numpy_helper.from_array(np.asarray(value), name)
        return name

    def _add(self, operator: str, *inputs: str, **options: Any) -> str:
        name = f"int8.value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], **options))
        return name
