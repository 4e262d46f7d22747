"""Lets a finder go on from an exported one, whose batch norms were folded into its filters."""

from functools import partial
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

_FILTER_NORM = 1.5  # about where training leaves them; the optimiser's steps are sized for that


def warm_start(net: nn.Module, exported: Path, pictures: Tensor) -> None:
    """Give `net` the layers that it shares with `exported`. `pictures` are typical input."""
    graph = onnx.load(exported).graph
    arrays = {part.name: torch.tensor(onnx.numpy_helper.to_array(part)) for part in graph.initializer}
    layers, hooks = dict(net.named_modules()), []
    for node in (node for node in graph.node if node.op_type == "Conv"):
        name = node.name.split("/")[-2]
        weight, bias = (arrays[part] for part in node.input[1:])
        if name == "head":
            layers[name].weight.data[: len(weight)], layers[name].bias.data[: len(bias)] = weight, bias
            continue
        scale = weight.flatten(1).norm(dim=1).clamp(min=1e-6) / _FILTER_NORM
        layers[name].weight.data[:] = weight / scale[:, None, None, None]
        norm = layers[name.removesuffix("0") + "1"]
        hooks.append(norm.register_forward_pre_hook(partial(_unfold, scale, bias)))
    with torch.no_grad():
        net(pictures)
    for hook in hooks:
        hook.remove()


def _unfold(scale: Tensor, bias: Tensor, norm: nn.Module, inputs: tuple[Tensor]) -> None:
    """Set a batch norm so that, on this input, it only scales and adds the bias."""
    variance, mean = torch.var_mean(inputs[0], dim=(0, 2, 3))
    norm.running_mean[:], norm.running_var[:] = mean, variance
    norm.weight.data[:], norm.bias.data[:] = (variance + norm.eps).sqrt() * scale, mean * scale + bias
