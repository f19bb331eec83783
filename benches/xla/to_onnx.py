#!/usr/bin/env python3
"""Write MiniLM or ResNet-18 as an ONNX model, with the weights of the case that make.py wrote.

The graphs use the operators that PyTorch's exporter does, which the runtimes know how to fuse.
"""

import argparse
import math
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper
from safetensors.numpy import load_file

OPSET, IR_VERSION = 20, 9


class Graph:
    """An ONNX graph under construction. A value is known by its name."""

    def __init__(self, case: Path) -> None:
        saved = load_file(case / "weights.safetensors")
        self.weights = [saved[f"arg{i}"] for i in range(len(saved))]
        self.inputs = load_file(case / "inputs.safetensors")
        self.arguments = [f"arg{len(saved) + i}" for i in range(len(self.inputs))]
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def take(self, *keys: str) -> dict[str, np.ndarray]:
        """The next dictionary of weights. JAX flattens one in the order of its sorted keys."""
        return {key: self.weights.pop(0) for key in sorted(keys)}

    def constant(self, value: Any) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"c{len(self.constants)}"))
        return self.constants[-1].name

    def op(self, kind: str, *operands: Any, **attributes: Any) -> str:
        names = [x if isinstance(x, str) else self.constant(x) for x in operands]
        self.nodes.append(helper.make_node(kind, names, [f"v{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def dense(self, p: dict[str, np.ndarray], x: str) -> str:
        return self.op("Add", self.op("MatMul", x, p["w"]), p["b"])

    def model(self, result: str, expected: np.ndarray) -> onnx.ModelProto:
        def port(name: str, like: np.ndarray) -> onnx.ValueInfoProto:
            dtype = helper.np_dtype_to_tensor_dtype(like.dtype)
            return helper.make_tensor_value_info(name, dtype, like.shape)

        inputs = [port(name, self.inputs[name]) for name in self.arguments]
        outputs = [port(result, expected)]
        graph = helper.make_graph(self.nodes, "model", inputs, outputs, self.constants)
        opsets = [helper.make_opsetid("", OPSET)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)


def minilm(g: Graph) -> str:
    """As minilm.embed."""
    parts = sorted(["q", "k", "v", "out", "norm1", "up", "down", "norm2"])
    blocks = [{part: g.take("w", "b") for part in parts} for _ in range(6)]
    first_norm, tables = g.take("w", "b"), g.take("tokens", "positions", "types")
    tokens, mask = g.arguments
    length, width, heads = g.inputs[tokens].shape[1], tables["tokens"].shape[1], 12

    def norm(p: dict[str, np.ndarray], x: str) -> str:
        return g.op("LayerNormalization", x, p["w"], p["b"], epsilon=1e-12)

    def split(x: str, order: list[int]) -> str:
        return g.op("Transpose", g.op("Reshape", x, [1, length, heads, -1]), perm=order)

    x = g.op("Gather", tables["tokens"], tokens)
    x = norm(first_norm, g.op("Add", x, tables["positions"][:length] + tables["types"][0]))
    mask = g.op("Cast", mask, to=onnx.TensorProto.FLOAT)
    hidden = g.op("Sub", np.float32(1), g.op("Unsqueeze", mask, [1, 2]))
    penalty = g.op("Mul", hidden, np.float32(-1e30))
    for p in blocks:
        q, v = (split(g.dense(p[part], x), [0, 2, 1, 3]) for part in "qv")
        scores = g.op("MatMul", q, split(g.dense(p["k"], x), [0, 2, 3, 1]))
        scores = g.op("Add", g.op("Div", scores, np.float32(math.sqrt(width / heads))), penalty)
        mixed = g.op("Transpose", g.op("MatMul", g.op("Softmax", scores), v), perm=[0, 2, 1, 3])
        mixed = g.dense(p["out"], g.op("Reshape", mixed, [1, length, width]))
        x = norm(p["norm1"], g.op("Add", mixed, x))
        x = norm(p["norm2"], g.op("Add", g.dense(p["down"], g.op("Gelu", g.dense(p["up"], x))), x))
    total = g.op("ReduceSum", g.op("Mul", x, g.op("Unsqueeze", mask, [2])), [1], keepdims=0)
    pooled = g.op("Div", total, g.op("ReduceSum", mask, [1]))
    return g.op("Div", pooled, g.op("ReduceL2", pooled, [1]))


def resnet18(g: Graph) -> str:
    """As resnet.classify, in NCHW."""
    unit = ["kernel", "mean", "variance", "w", "b"]
    blocks = [
        [g.take(*unit) for _ in range(3 if stage > 0 and index == 0 else 2)]
        for stage in range(4)
        for index in range(2)
    ]
    head, stem = g.take("w", "b"), g.take(*unit)

    def conv_norm(p: dict[str, np.ndarray], x: str, stride: int = 1) -> str:
        kernel, pads = p["kernel"].transpose(3, 2, 0, 1), [len(p["kernel"]) // 2] * 4
        x = g.op("Conv", x, kernel, strides=[stride] * 2, pads=pads)
        return g.op("BatchNormalization", x, p["w"], p["b"], p["mean"], p["variance"])

    x = g.op("Relu", conv_norm(stem, g.op("Transpose", g.arguments[0], perm=[0, 3, 1, 2]), 2))
    x = g.op("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for first, second, *down in blocks:
        stride, shortcut = (2, conv_norm(down[0], x, 2)) if down else (1, x)
        x = g.op("Relu", conv_norm(first, x, stride))
        x = g.op("Relu", g.op("Add", conv_norm(second, x), shortcut))
    return g.dense(head, g.op("Flatten", g.op("GlobalAveragePool", x)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", type=Path)
    parser.add_argument("model", type=Path)
    args = parser.parse_args()
    builders = {"minilm": minilm, "resnet18": resnet18}
    if args.case.name not in builders:
        parser.error(f"there are ONNX models only of {', '.join(builders)}")
    graph = Graph(args.case)
    result = builders[args.case.name](graph)
    onnx.save(
        graph.model(result, load_file(args.case / "expected.safetensors")["result0"]), args.model
    )


if __name__ == "__main__":
    main()
