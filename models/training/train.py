"""Trains and exports one model. A stopped run goes on from its checkpoint."""

import argparse
import copy
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch
from torch import Tensor, nn

from models.training.finder import Finder, FinderLessons
from models.training.hands import HandFinder, HandLessons
from models.training.reader import Reader, ReaderLessons, TurningConv
from models.training.tower import TowerFinder, TowerLessons
from models.training.warm_start import HALF, warm_start

_CHECKPOINT_EVERY = 500
MapNet = Finder | HandFinder | TowerFinder
MapLessons = FinderLessons | HandLessons | TowerLessons
Net = MapNet | Reader
Lessons = MapLessons | ReaderLessons
_UNETS: dict[str, tuple[type[MapNet], type[MapLessons]]] = {
    "finder": (Finder, FinderLessons),
    "hands": (HandFinder, HandLessons),
    "tower": (TowerFinder, TowerLessons),
}


class Muon(torch.optim.Optimizer):
    """Momentum steps made orthogonal. Small networks need far fewer steps with it than with Adam."""

    def __init__(self, weights: list[Tensor], rate: float, decay: float) -> None:
        super().__init__(weights, {"lr": rate, "decay": decay})

    def step(self) -> None:
        group = self.param_groups[0]
        for weight in group["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            momentum.lerp_(weight.grad, 0.08)
            x = weight.grad.lerp(momentum, 0.92).flatten(1)
            tall = x.shape[0] > x.shape[1]
            x = (x.T if tall else x) / (x.norm() + 1e-7)
            for _ in range(5):  # Newton-Schulz iteration
                gram = x @ x.T
                x = 3.4445 * x + (-4.775 * gram + 2.0315 * gram @ gram) @ x
            update = x.T * (x.shape[1] / x.shape[0]) ** 0.5 if tall else x
            weight.data.mul_(1 - group["lr"] * group["decay"]).sub_(
                update.reshape(weight.shape), alpha=group["lr"]
            )


def export(net: Net, path: Path) -> None:
    net = copy.deepcopy(net).eval()
    for name, layer in list(net.named_children()):
        if isinstance(layer, TurningConv):
            setattr(net, name, layer.plain())
    axes = {name: {axis: f"{name}{axis}" for axis in net.free_axes} for name in (*net.inputs, *net.outputs)}
    example = tuple(torch.zeros(net.example_shape) for _ in net.inputs)
    torch.onnx.export(
        net,
        example,
        path,
        input_names=list(net.inputs),
        output_names=list(net.outputs),
        dynamic_axes=axes,
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load(path)
    model.ir_version = 8  # what the oldest supported onnxruntime reads
    if isinstance(net, Finder):  # or the four models would not fit in 8 MB
        _store_as_halves(model.graph)
    onnx.save(model, path)


def _store_as_halves(graph: onnx.GraphProto) -> None:
    """Filters are kept in 16 bits. onnxruntime widens them again as it loads the model."""
    for part in graph.initializer:
        if len(part.dims) == 4:
            half = f"{part.name}{HALF}"
            graph.node.insert(
                0, onnx.helper.make_node("Cast", [half], [part.name], to=onnx.TensorProto.FLOAT)
            )
            part.CopyFrom(
                onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(part).astype(np.float16), half)
            )


def _prepared(name: str, folder: Path, start: Path | None) -> tuple[Net, Lessons, float]:
    """The network, its lessons and its learning rate."""
    if name == "reader":
        return Reader(), ReaderLessons(folder), 0.012
    make_net, make_lessons = _UNETS[name]
    net, lessons = make_net(), make_lessons(folder)
    if start is None:
        return net, lessons, 0.012
    warm_start(net, start, lessons.batch(np.random.default_rng(0), 96)[0])
    if name != "finder":
        return net, lessons, 0.009
    # The finder keeps its job, so it is only nudged: small steps, and inherited batch norms fixed.
    for part, layer in net.named_modules():
        if isinstance(layer, nn.BatchNorm2d) and not part.startswith("context"):
            layer.eval()
    return net, lessons, 0.004


def _in_bfloat16(net: Net) -> Callable[..., Tensor]:
    def run(*inputs: Tensor) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16):
            return net(*inputs).float()

    return run


def train(name: str, folder: Path, steps: int, start: Path | None, bfloat16: bool) -> None:
    torch.manual_seed(0)
    net, lessons, rate = _prepared(name, folder, start)
    hidden = [w for w in net.parameters() if w.ndim > 1 and len(w) > 5]
    others = [w for w in net.parameters() if w.ndim == 1 or len(w) <= 5]
    optimisers = [Muon(hidden, rate, 0.03), torch.optim.AdamW(others, rate / 4, weight_decay=0)]
    peaks = [optimiser.param_groups[0]["lr"] for optimiser in optimisers]
    checkpoint = folder / f"{name}.pt"
    done = 0
    if checkpoint.exists():
        done, *states = torch.load(checkpoint, weights_only=True)
        for part, state in zip([net, *optimisers], states, strict=True):
            part.load_state_dict(state)

    totals: dict[str, float] = defaultdict(float)
    started = time.monotonic()
    for step in range(done + 1, steps + 1):
        for optimiser, peak in zip(optimisers, peaks, strict=True):
            optimiser.param_groups[0]["lr"] = peak * min(step / 60, 1, (1.01 - step / steps) / 0.75)
        losses = lessons.losses(_in_bfloat16(net) if bfloat16 else net, step)
        net.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        nn.utils.clip_grad_norm_(net.parameters(), 5)
        for optimiser in optimisers:
            optimiser.step()
        for key, loss in losses.items():
            totals[key] += loss.item() / _CHECKPOINT_EVERY
        if step % _CHECKPOINT_EVERY == 0 or step == steps:
            means = "  ".join(f"{key} {total:.4f}" for key, total in totals.items())
            print(f"{step}  {time.monotonic() - started:.0f} s  {means}", flush=True)
            totals.clear()
            torch.save([step, *(part.state_dict() for part in [net, *optimisers])], checkpoint)
            export(net, folder / f"{name}.onnx")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=(*_UNETS, "reader"))
    parser.add_argument("folder", type=Path, help="holds the rendered set, and gets the checkpoint")
    parser.add_argument("steps", type=int)
    parser.add_argument(
        "--start", type=Path, help="an ONNX file to go on from: its own, or the first finder's"
    )
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument(
        "--bfloat16", action="store_true", help="quicker for a U-Net, if the processor has it"
    )
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    torch.set_num_threads(arguments.threads)
    torch.set_flush_denormal(True)
    train(arguments.model, arguments.folder, arguments.steps, arguments.start, arguments.bfloat16)
