"""A BERT encoder as an int8 ONNX graph whose output does not depend on batching.

The usual exporters quantise activations with one scale for a whole batch, so a sentence's vector
would depend on its neighbours. Here each token has its own scale, and the graph takes sentences
of equal length only, so there is no padding either.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

Weights = Mapping[str, NDArray[np.float32]]

WORDS = "embeddings.word_embeddings.weight"

# Seven-bit weights cannot overflow the 16-bit sums of processors without VNNI.
_WEIGHT_LEVELS = 63
_RUNTIME_OPS = {"Gelu", "MatMulIntegerToFloat", "MultiHeadAttention"}


def build(weights: Weights, config: Mapping[str, Any]) -> bytes:
    """A model from `words`, each token's row of `WORDS`, to `states`, each token's last vector.

    That table is half of the weights, and copying it into the model would slow every start.
    """
    graph = _Graph(weights, config)
    hidden = graph.embed("words")
    for index in range(config["num_hidden_layers"]):
        hidden = graph.layer(hidden, f"encoder.layer.{index}")
    graph.nodes.append(helper.make_node("Identity", [hidden], ["states"]))
    shape = ["sentences", "tokens", config["hidden_size"]]
    words = helper.make_tensor_value_info("words", TensorProto.FLOAT, shape)
    states = helper.make_tensor_value_info("states", TensorProto.FLOAT, None)
    model = helper.make_model(
        helper.make_graph(graph.nodes, "encoder", [words], [states], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
        ir_version=8,
    )
    return bytes(model.SerializeToString())


def first_position(config: Mapping[str, Any]) -> int:
    """RoBERTa numbers its positions from after the padding token's id."""
    return int(config["pad_token_id"]) + 1 if config["model_type"] == "roberta" else 0


class _Graph:
    def __init__(self, weights: Weights, config: Mapping[str, Any]) -> None:
        self.weights = weights
        self.config = config
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: str | NDArray[Any] | np.generic, **attributes: Any) -> str:
        names = [item if isinstance(item, str) else self.constant(item) for item in inputs]
        output = f"{kind}{len(self.nodes)}"
        domain = "com.microsoft" if kind in _RUNTIME_OPS else ""
        self.nodes.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def constant(self, value: NDArray[Any] | np.generic) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def parameters(self, name: str) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def embed(self, words: str) -> str:
        positions, types = (
            self.weights[f"embeddings.{kind}_embeddings.weight"]
            for kind in ("position", "token_type")
        )
        length = self.op("Shape", words, start=1, end=2)
        positions = positions[first_position(self.config) :]
        placed = self.op("Slice", positions + types[0], np.array([0]), length)
        summed = self.op("Add", words, placed)
        return self.normalise(summed, "embeddings.LayerNorm")

    def normalise(self, values: str, name: str) -> str:
        epsilon = self.config["layer_norm_eps"]
        return self.op("LayerNormalization", values, *self.parameters(name), epsilon=epsilon)

    def layer(self, hidden: str, name: str) -> str:
        quantised = self.quantise(hidden)
        projections = [
            self.linear(quantised, f"{name}.attention.self.{part}")
            for part in ("query", "key", "value")
        ]
        heads = self.config["num_attention_heads"]
        attended = self.op("MultiHeadAttention", *projections, num_heads=heads)
        hidden = self.residual(attended, hidden, f"{name}.attention.output")
        wide = self.op("Gelu", self.linear(self.quantise(hidden), f"{name}.intermediate.dense"))
        return self.residual(wide, hidden, f"{name}.output")

    def residual(self, values: str, skipped: str, name: str) -> str:
        dense = self.linear(self.quantise(values), f"{name}.dense")
        return self.normalise(self.op("Add", dense, skipped), f"{name}.LayerNorm")

    def quantise(self, values: str) -> tuple[str, str]:
        """The values as bytes centred on 128, and each token's scale."""
        highest = self.op("ReduceMax", values, axes=[2])
        lowest = self.op("ReduceMin", values, axes=[2])
        reach = self.op("Max", highest, self.op("Neg", lowest), np.float32(1e-6))
        scale = self.op("Div", reach, np.float32(127))
        scaled = self.op("Mul", values, self.op("Reciprocal", scale))
        return self.op("QuantizeLinear", scaled, np.float32(1), np.uint8(128)), scale

    def linear(self, quantised: tuple[str, str], name: str) -> str:
        values, token_scale = quantised
        weight, bias = self.parameters(name)
        scale = np.abs(weight).max(axis=1) / np.float32(_WEIGHT_LEVELS)
        levels = np.rint(weight.T / scale).astype(np.int8)
        product = self.op(
            "MatMulIntegerToFloat", values, levels, np.float32(1), scale, np.uint8(128)
        )
        return self.op("Add", self.op("Mul", product, token_scale), bias)
