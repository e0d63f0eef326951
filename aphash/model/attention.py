"""The attention pyramid, eqs. (1) to (3), pooled without forming its maps.

A level's features are F = G * P, a 3x3 convolution from 256 to 256 channels, and its output is
GAP(F (S + C)). Everything that reads F is linear in it, so the convolution can be applied after
the pooling, to nine vectors, instead of at every position. The result is the same and the
arithmetic is about a twentieth. benchmarks/reference.py has the literal form.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d, fold, linear, unfold

from aphash.model.pyramid import WIDTH
from aphash.settings import Network


class Level(nn.Module):
    def __init__(self, settings: Network) -> None:
        super().__init__()
        self.smooth = nn.Conv2d(WIDTH, WIDTH, 3, padding=1)  # G
        self.spatial = self.channel = None
        if settings.spatial_attention:
            self.spatial = nn.ConvTranspose2d(WIDTH, 1, 3, padding=1)  # K
            # PyTorch's default counts 9 inputs where there are 2,304, which saturates the sigmoid.
            for parameter in self.spatial.parameters():
                nn.init.zeros_(parameter)
        if settings.channel_attention:
            self.channel = nn.Sequential(
                nn.Linear(WIDTH, 16), nn.ReLU(), nn.Linear(16, WIDTH), nn.Sigmoid()
            )

    def spatial_gate(self, p: Tensor) -> Tensor | None:
        """Eq. (1), S = sigmoid(K * G * P): (n, 256, h, w) -> (n, 1, h, w), float32."""
        if self.spatial is None or self.spatial.bias is None or self.smooth.bias is None:
            return None
        taps = self.spatial.weight.flatten(1).T  # (9, 256)
        kernel = taps @ self.smooth.weight.permute(0, 2, 3, 1).flatten(1)
        kernel = kernel.unflatten(1, (3, 3, WIDTH)).permute(0, 3, 1, 2)
        # One map per tap of K, summed with shifts: unlike a merged 5x5 kernel, exact at the edges.
        per_tap = conv2d(p, kernel, taps @ self.smooth.bias, padding=1)  # (n, 9, h, w)
        logits = fold(per_tap.float().flatten(2), (p.size(2), p.size(3)), 3, padding=1)
        return torch.sigmoid(logits + self.spatial.bias)

    def pool(self, p: Tensor, weights: Tensor) -> Tensor:
        """GAP(F w) for each map w in `weights`, (n, maps, h, w) -> (n, maps, 256), float32."""
        n, maps, height, width = weights.shape
        assert self.smooth.bias is not None
        shifted = unfold(weights.flip(2, 3), 3, padding=1).flip(2)  # (n, maps * 9, h * w)
        sums = shifted @ p.permute(0, 2, 3, 1).flatten(1, 2)  # (n, maps * 9, 256)
        kernel = self.smooth.weight.permute(0, 2, 3, 1).flatten(1)
        pooled = linear(sums.reshape(n, maps, -1), kernel).float() / (height * width)
        return pooled + weights.mean((2, 3)).unsqueeze(2) * self.smooth.bias


class AttentionPyramid(nn.Module):
    def __init__(self, settings: Network) -> None:
        super().__init__()
        self.alpha = settings.alpha
        self.levels = nn.ModuleList(Level(settings) for _ in range(3))

    def forward(self, pyramid: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
        """[P3, P4, P5] -> the pooled attended features (n, 768), and [S3, S4, S5] if any."""
        features, spatial_gates, below = [], [], None
        for level, p in zip(self.levels, pyramid, strict=True):
            assert isinstance(level, Level)
            weights = torch.ones_like(p[:, :1], dtype=torch.float32)
            terms = []
            if (gate := level.spatial_gate(p)) is not None:
                spatial_gates.append(gate)
                weights = torch.cat([weights, gate], dim=1)
            plain, *attended = level.pool(p, weights).unbind(1)  # GAP(F), GAP(F S)
            terms += attended
            if level.channel is not None:
                own = level.channel(plain).float()  # eq. (2)
                below = own if below is None else torch.lerp(below, own, self.alpha)  # eq. (3)
                terms.append(plain * below)
            features.append(sum(terms[1:], terms[0]) if terms else plain)
        return torch.cat(features, dim=1), spatial_gates
