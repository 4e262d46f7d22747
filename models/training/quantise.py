"""Makes a folder's finder and reader compute in 8 bits: `python -m models.training.quantise FOLDER OUT`."""

import argparse
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnxruntime import quantization

from models.arrays import Image
from models.synthetic.cutouts import NO_PHOTOGRAPHS
from models.training import finder_data, reader_data

_DECKS = 40  # of each training set show how large the layers' values get
_COLOUR_LAYERS = ("/pixels/", "/patches/")


class _Examples:
    """Batches of pictures, as the calibration asks for them."""

    def __init__(self, batches: Iterator[list[Image]]) -> None:
        self._batches = batches

    def get_next(self) -> dict[str, object] | None:
        batch = next(self._batches, None)
        return {"picture": np.array(batch, np.float32).transpose(0, 3, 1, 2)} if batch else None


def _scenes() -> Iterator[list[Image]]:
    for number in range(_DECKS):
        for scenes in (finder_data.PLAIN, finder_data.BUSY, finder_data.CLOSE):
            rng = np.random.default_rng([scenes.stream, number])
            yield [scene.image for scene in islice(scenes.of_one_deck(rng, NO_PHOTOGRAPHS), 1)]


def _crops() -> Iterator[list[Image]]:
    for number in range(_DECKS):
        yield [crop for crop, _ in reader_data.of_one_deck(number, NO_PHOTOGRAPHS)]


def _with_constants_folded(path: Path, scratch: Path) -> onnx.ModelProto:
    """The finder's filters are stored in 16 bits, behind a cast."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(scratch / path.name)
    onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    return onnx.load(scratch / path.name)


def _delicate(graph: onnx.GraphProto) -> list[str]:
    """The steps that prepare the picture, and the reader's few for colour, need all of their precision."""
    filtered: set[str] = set()
    for node in graph.node:
        if node.op_type == "Conv" or filtered.intersection(node.input):
            filtered.update(node.output)
    return [
        node.name
        for node in graph.node
        if not filtered.intersection(node.output) or node.name.startswith(_COLOUR_LAYERS)
    ]


def quantise(source: Path, target: Path, examples: Iterator[list[Image]]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        model = _with_constants_folded(source, Path(scratch))
    quantization.quantize_static(
        model,
        target,
        _Examples(examples),
        quant_format=quantization.QuantFormat.QOperator,
        op_types_to_quantize=["Conv", "Relu", "Add", "Resize"],
        nodes_to_exclude=_delicate(model.graph),
        per_channel=True,
        reduce_range=True,  # 7-bit filters, or sums overflow on processors without VNNI
        activation_type=quantization.QuantType.QUInt8,
        weight_type=quantization.QuantType.QInt8,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds finder.onnx and reader.onnx, as they were trained")
    parser.add_argument("out", type=Path)
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    for name, batches in (("finder.onnx", _scenes()), ("reader.onnx", _crops())):
        quantise(arguments.folder / name, arguments.out / name, batches)
