"""Makes trained models compute in 8 bits, which takes about half the time."""

import tempfile
from collections.abc import Callable, Iterator
from itertools import islice, pairwise
from pathlib import Path

import onnx
import onnxruntime
from numpy.random import default_rng
from onnxruntime import quantization

from models.arrays import Floats
from models.networks import finder_inputs, hand_inputs, reader_inputs
from models.synthetic.cards.decks import RandomDeck
from models.synthetic.cards.family import FamilyGame
from models.synthetic.cutouts import NO_PHOTOGRAPHS
from models.synthetic.room_faults import FAULTS
from models.training import finder_data, reader_data
from models.training.sampling import QUANTISE_STREAM

Inputs = Iterator[dict[str, Floats]]

_DECKS, _GAMES, _FRAMES = 40, 8, 8  # on which the range of each layer is measured
_WIDTH = 512  # a card is then as large as the hand model sees it in a game
_COLOUR_LAYERS = ("/pixels/", "/patches/")


def _hands(trained: Path, installed: Path) -> None:
    """Not the last layer: the maps would come in steps that move a fingertip."""
    model = onnx.load(trained)
    _start_after_logarithms(model.graph)
    _quantise(model, installed, _games(), nodes_to_quantize=_layers(model.graph, 0))


def _finder(trained: Path, installed: Path) -> None:
    """Not the first layer either: it would lose the faint line round a white card, and gain no time."""
    model = _with_constants_folded(trained)
    _start_after_logarithms(model.graph)
    _quantise(model, installed, _scenes(), nodes_to_quantize=_layers(model.graph, 1))


def _reader(trained: Path, installed: Path) -> None:
    model = _with_constants_folded(trained)
    _quantise(
        model,
        installed,
        _crops(),
        op_types_to_quantize=["Conv", "Relu", "Add", "Resize"],
        nodes_to_exclude=_delicate(model.graph),
    )


QUANTISERS: dict[str, Callable[[Path, Path], None]] = {"hands": _hands, "finder": _finder, "reader": _reader}


class _Examples(quantization.CalibrationDataReader):
    def __init__(self, inputs: Inputs) -> None:
        self._inputs = inputs

    def get_next(self) -> dict[str, Floats] | None:
        return next(self._inputs, None)


def _quantise(model: onnx.ModelProto, installed: Path, inputs: Inputs, **nodes: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        onnx.save(model, prepared := Path(folder, "prepared.onnx"))
        quantization.quantize_static(
            prepared,
            installed,
            _Examples(inputs),
            quantization.QuantFormat.QOperator,
            per_channel=True,
            reduce_range=True,  # with all 8 bits, the sums overflow on a processor without VNNI
            activation_type=quantization.QuantType.QUInt8,
            **nodes,
        )


def _games() -> Inputs:
    for number in range(_GAMES):
        rng = default_rng([QUANTISE_STREAM, number])
        game = FamilyGame(rng, RandomDeck(rng), 4, True, _WIDTH, list(FAULTS)[number : number + 1])
        frames = [frame for _, frame in islice(game.frames(0.5), _FRAMES + 1)]
        yield from (hand_inputs(now, before) for before, now in pairwise(frames))


def _scenes() -> Inputs:
    for number in range(_DECKS):
        for scenes in (finder_data.PLAIN, finder_data.BUSY, finder_data.CLOSE):
            of_a_deck = scenes.of_one_deck(default_rng([scenes.stream, number]), NO_PHOTOGRAPHS)
            yield from (finder_inputs(scene.image) for scene in islice(of_a_deck, 1))


def _crops() -> Inputs:
    for number in range(_DECKS):
        yield reader_inputs([crop for crop, _ in reader_data.of_one_deck(number, NO_PHOTOGRAPHS)])


def _layers(graph: onnx.GraphProto, first: int) -> list[str]:
    """The steps from this convolution up to the last one."""
    convolutions = [index for index, node in enumerate(graph.node) if node.op_type == "Conv"]
    return [node.name for node in graph.node[convolutions[first] : convolutions[-1]]]


def _delicate(graph: onnx.GraphProto) -> list[str]:
    """The reader's steps that prepare the picture, and its few for colour, need all of their precision."""
    filtered: set[str] = set()
    for node in graph.node:
        if node.op_type == "Conv" or filtered.intersection(node.input):
            filtered.update(node.output)
    return [
        node.name
        for node in graph.node
        if not filtered.intersection(node.output) or node.name.startswith(_COLOUR_LAYERS)
    ]


def _with_constants_folded(path: Path) -> onnx.ModelProto:
    """Filters may be stored in 16 bits, behind a cast."""
    with tempfile.TemporaryDirectory() as folder:
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(Path(folder, path.name))
        onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        return onnx.load(options.optimized_model_filepath)


def _start_after_logarithms(graph: onnx.GraphProto) -> None:
    """onnxruntime spends a sixth of its time on those, where `models.networks` looks them up in a table."""
    for given in graph.input:
        (add,) = (node for node in graph.node if given.name in node.input)
        (log,) = (node for node in graph.node if add.output[0] in node.input)
        given.name = f"log_{given.name}"
        for node in [add, *(node for node in graph.node if add.input[1] in node.output)]:
            graph.node.remove(node)
        for black in [value for value in graph.initializer if value.name == add.input[1]]:
            graph.initializer.remove(black)
        log.CopyFrom(onnx.helper.make_node("Identity", [given.name], log.output))
