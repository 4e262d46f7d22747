"""Lets a U-Net go on from its own export or the first finder's. Those have the batch norms folded in."""

from functools import partial
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from models.training.unet import UNet

HALF = ".half"  # ends the name of a filter that is stored in 16 bits
_FILTER_NORM = 1.5  # about where training leaves them; the optimiser's steps are sized for that


def warm_start(net: UNet, exported: Path, inputs: list[Tensor]) -> None:
    """Give `net` the layers that it shares with `exported`. `inputs` are a typical batch."""
    graph = onnx.load(exported).graph
    arrays = {
        part.name.removesuffix(HALF): torch.tensor(onnx.numpy_helper.to_array(part)).float()
        for part in graph.initializer
    }
    layers, hooks = dict(net.named_modules()), []
    for node in (node for node in graph.node if node.op_type == "Conv"):
        name = node.name.split("/")[-2]
        weight, bias = (arrays[part] for part in node.input[1:])
        if name == "head":
            inherits = range(len(net.inherits)) if len(bias) == len(net.head.bias) else net.inherits
            rows = [4 * inherited + corner for inherited in inherits for corner in range(4)]
            net.head.weight.data[:], net.head.bias.data[:] = weight[rows], bias[rows]
            continue
        scale = weight.flatten(1).norm(dim=1).clamp(min=1e-6) / _FILTER_NORM
        layers[name].weight.data.zero_()[:, : weight.shape[1]] = weight / scale[:, None, None, None]
        norm = layers[f"{name[:-1]}{int(name[-1]) + 1}"]
        hooks.append(norm.register_forward_pre_hook(partial(_unfold, scale, bias)))
    with torch.no_grad():
        net(*inputs)
    for hook in hooks:
        hook.remove()


def _unfold(scale: Tensor, bias: Tensor, norm: nn.Module, inputs: tuple[Tensor]) -> None:
    """Set a batch norm so that, on this input, it only scales and adds the bias."""
    variance, mean = torch.var_mean(inputs[0], dim=(0, 2, 3))
    norm.running_mean[:], norm.running_var[:] = mean, variance
    norm.weight.data[:], norm.bias.data[:] = (variance + norm.eps).sqrt() * scale, mean * scale + bias
