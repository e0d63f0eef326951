"""The top-down path of the feature pyramid (paper 2.2.1)."""

from torch import Tensor, nn
from torch.nn.functional import interpolate

WIDTH = 256


def _projection(width: int) -> nn.Sequential:
    conv = nn.Conv2d(width, WIDTH, 1, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(WIDTH), nn.ReLU(inplace=True))


class TopDown(nn.Module):
    def __init__(self, widths: tuple[int, int, int]) -> None:
        super().__init__()
        self.lateral3 = nn.Conv2d(widths[0], WIDTH, 1)
        self.lateral4 = nn.Conv2d(widths[1], WIDTH, 1)
        self.local5 = _projection(widths[2])
        self.global5 = _projection(widths[2])

    def forward(self, b3: Tensor, b4: Tensor, b5: Tensor) -> list[Tensor]:
        """[B3, B4, B5] -> [P3, P4, P5], each (n, 256, h, w) at its level's size."""
        p5 = self.local5(b5) + self.global5(b5.mean((2, 3), keepdim=True))
        p4 = self.lateral4(b4).add_(interpolate(p5, scale_factor=2.0))
        p3 = self.lateral3(b3).add_(interpolate(p4, scale_factor=2.0))
        return [p3, p4, p5]
