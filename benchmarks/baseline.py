"""The yardstick for speed: one ResNet-18 pass at 224 px, with random weights, on one thread."""

from collections.abc import Callable
from typing import Any

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper


def resnet18() -> Callable[[], object]:
    rng = np.random.default_rng(0)
    nodes: list[Any] = []
    weights: list[Any] = []

    def node(kind: str, *inputs: str, **attributes: Any) -> str:
        nodes.append(helper.make_node(kind, inputs, [f"x{len(nodes)}"], **attributes))
        return f"x{len(nodes) - 1}"

    def weight(*shape: int) -> str:
        values = rng.standard_normal(shape, np.float32) * np.float32(np.prod(shape[1:]) ** -0.5)
        weights.append(numpy_helper.from_array(values, f"w{len(weights)}"))
        return f"w{len(weights) - 1}"

    def conv(x: str, inputs: int, outputs: int, size: int, stride: int) -> str:
        """Batch normalisation is folded in, as any export does."""
        parameters = weight(outputs, inputs, size, size), weight(outputs)
        return node("Conv", x, *parameters, strides=[stride] * 2, pads=[size // 2] * 4)

    x = node(
        "MaxPool",
        node("Relu", conv("picture", 3, 64, 7, 2)),
        kernel_shape=[3, 3],
        strides=[2, 2],
        pads=[1] * 4,
    )
    width = 64
    for outputs in (64, 64, 128, 128, 256, 256, 512, 512):
        stride = outputs // width
        main = conv(node("Relu", conv(x, width, outputs, 3, stride)), outputs, outputs, 3, 1)
        x, width = (
            node("Relu", node("Add", main, x if stride == 1 else conv(x, width, outputs, 1, 2))),
            outputs,
        )
    x = node("Gemm", node("Flatten", node("GlobalAveragePool", x)), weight(1000, 512), transB=1)

    ends = [
        [helper.make_tensor_value_info(n, TensorProto.FLOAT, s)]
        for n, s in (("picture", (1, 3, 224, 224)), (x, (1, 1000)))
    ]
    graph = helper.make_graph(nodes, "resnet18", ends[0], ends[1], weights)
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(
        model.SerializeToString(), options, providers=["CPUExecutionProvider"]
    )
    picture = rng.random((1, 3, 224, 224), np.float32)
    return lambda: session.run(None, {"picture": picture})
