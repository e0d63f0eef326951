"""The frozen backbone: DINOv2 in this library's own form, or any other timm model as it is."""

from typing import Any

from torch import Tensor, nn
from torch.nn.functional import normalize

from aphash.best.pooling import Layer
from aphash.best.settings import Features
from aphash.errors import InputError, first_line


def is_dino(name: str) -> bool:
    return "patch14" in name and "dinov2" in name and "giant" not in name  # its blocks differ


def create_timm(settings: Features, shape: list[int], *, pretrained: bool) -> Any:
    import timm

    name = settings.backbone
    try:
        config = timm.get_pretrained_cfg(name, allow_unregistered=False)
        size: Any = {"img_size": tuple(shape)} if config and config.fixed_input_size else {}
        return timm.create_model(name, pretrained, num_classes=0, **size).eval()
    except Exception as error:  # the hub, safetensors and torch share no error type
        raise InputError(
            f"cannot load the timm model {name}; its weights are downloaded on first use, which"
            f" needs the network ({first_line(error)})"
        ) from error


class AnyTimm(nn.Module):
    """Gives what `Dino` gives, with a cell's likeness to the whole image as its attention."""

    def __init__(self, model: Any, layers: int) -> None:
        super().__init__()
        self.model = model
        widths = [stage["num_chs"] for stage in model.feature_info]
        self.width, self.grid = widths[-1], [0, 0]  # the grid shows in the first pass
        self.layers = min(layers, widths.count(widths[-1]))  # a convolutional net has one

    def forward(self, images: Tensor) -> list[Layer]:
        layers = []
        for maps in self.model.forward_intermediates(
            images, indices=self.layers, norm=True, intermediates_only=True
        ):
            self.grid = list(maps.shape[2:])
            cells = maps.float().flatten(2).mT  # (n, h * w, width)
            likeness = (cells * cells.mean(1, keepdim=True)).sum(2).relu()
            layers.append(Layer(cells.mean(1), cells, normalize(likeness.square(), p=1)))
        return layers
