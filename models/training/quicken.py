"""Makes the trained hand model quicker. It runs on nearly every frame of a game."""

import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path

import onnx
from numpy.random import default_rng
from onnxruntime import quantization

from models.arrays import Floats
from models.networks import hand_inputs
from models.synthetic.cards.decks import RandomDeck
from models.synthetic.cards.family import FamilyGame
from models.synthetic.room_faults import FAULTS
from models.training.sampling import QUICKEN_STREAM

_GAMES, _FRAMES = 8, 8
_WIDTH, _HEIGHT = 512, 288  # a card is then as large as the model sees it in a game


class _Games(quantization.CalibrationDataReader):
    """Pictures on which the range of each layer is measured."""

    def __init__(self) -> None:
        self._pairs = itertools.chain.from_iterable(map(self._of_game, range(_GAMES)))

    def get_next(self) -> dict[str, Floats] | None:
        return next(self._pairs, None)

    @staticmethod
    def _of_game(number: int) -> Iterator[dict[str, Floats]]:
        rng = default_rng([QUICKEN_STREAM, number])
        game = FamilyGame(rng, RandomDeck(rng), 4, True, _WIDTH, list(FAULTS)[number : number + 1])
        frames = [frame for _, frame in itertools.islice(game.frames(0.5), _FRAMES + 1)]
        return (hand_inputs(now, before) for before, now in itertools.pairwise(frames))


def quicken(trained: Path, installed: Path) -> None:
    model = onnx.load(trained)
    _start_after_logarithms(model.graph)
    layers = [index for index, node in enumerate(model.graph.node) if node.op_type == "Conv"]
    with tempfile.TemporaryDirectory() as folder:
        onnx.save(model, cut := Path(folder, "cut.onnx"))
        quantization.quantize_static(
            cut,
            installed,
            _Games(),
            quantization.QuantFormat.QOperator,
            # Not the last layer: the maps would come in steps that move a fingertip.
            nodes_to_quantize=[node.name for node in model.graph.node[layers[0] : layers[-1]]],
            per_channel=True,
            reduce_range=True,  # with all 8 bits, the sums overflow on a processor without VNNI
            activation_type=quantization.QuantType.QUInt8,
        )


def _start_after_logarithms(graph: onnx.GraphProto) -> None:
    """onnxruntime spends a sixth of its time on those, where `hand_inputs` looks them up in a table."""
    for given in graph.input:
        (add,) = (node for node in graph.node if given.name in node.input)
        (log,) = (node for node in graph.node if add.output[0] in node.input)
        (black,) = (node for node in graph.node if add.input[1] in node.output)
        given.name = f"log_{given.name}"
        graph.node.remove(add)
        graph.node.remove(black)
        log.CopyFrom(onnx.helper.make_node("Identity", [given.name], log.output))
