"""A pretrained ResNet, cut where the second stage re-enters it."""

from itertools import pairwise
from pathlib import Path

import timm
import torch
from torch import Tensor, nn
from torch.nn.utils.fusion import fuse_conv_bn_eval

from aphash.errors import InputError, first_line

WEIGHT_FILES = (".safetensors", ".pth", ".pt", ".bin")


def create_resnet(name: str, weights: str) -> nn.Module:
    if weights == "random":
        return timm.create_model(name, num_classes=0)
    try:
        if Path(weights).suffix not in WEIGHT_FILES:
            return timm.create_model(f"{name}.{weights}", pretrained=True, num_classes=0)
        resnet = timm.create_model(name, num_classes=0)
        state = timm.models.load_state_dict(str(Path(weights).expanduser()))
        resnet.load_state_dict({k: v for k, v in state.items() if not k.startswith("fc.")})
        return resnet
    except Exception as error:  # the hub, safetensors and torch share no error type
        cause = first_line(error)
        raise InputError(
            f"cannot load the {name} weights {weights!r} ({cause}). A timm tag is downloaded on"
            " first use, which needs the network; a local file must hold that same ResNet"
        ) from error


class Backbone(nn.Module):
    def __init__(self, name: str, weights: str) -> None:
        super().__init__()
        resnet = dict(create_resnet(name, weights).named_children())
        # Pooling before the ReLU gives the same values and rectifies a quarter as many.
        self.stem = nn.Sequential(*(resnet[part] for part in ("conv1", "bn1", "maxpool", "act1")))
        self.layer1, self.layer2 = resnet["layer1"], resnet["layer2"]
        self.layer3, self.layer4 = resnet["layer3"], resnet["layer4"]
        self.widths = (512, 1024, 2048) if name == "resnet50" else (128, 256, 512)

    def lower(self, images: Tensor) -> Tensor:
        """(n, 3, side, side) -> B3, at stride 8."""
        return self.layer2(self.layer1(self.stem(images)))

    def upper(self, b3: Tensor) -> list[Tensor]:
        """B3 -> [B3, B4, B5], at strides 8, 16 and 32."""
        b4 = self.layer3(b3)
        return [b3, b4, self.layer4(b4)]

    def freeze(self, last: str) -> None:
        """Fix the weights and the statistics of every part up to `last`."""
        parts = ["none", "stem", "layer1", "layer2"]
        for name in parts[1 : parts.index(last) + 1]:
            fold_batch_norms(self.get_submodule(name).eval()).requires_grad_(False)


@torch.no_grad()
def fold_batch_norms(module: nn.Module) -> nn.Module:
    """Merge, in place, each BatchNorm into the convolution registered just before it."""
    for parent in list(module.modules()):
        for (conv_name, conv), (norm_name, norm) in pairwise(list(parent.named_children())):
            if isinstance(conv, nn.Conv2d) and isinstance(norm, nn.BatchNorm2d):
                setattr(parent, conv_name, fuse_conv_bn_eval(conv, norm))
                setattr(parent, norm_name, nn.Identity())
    return module
