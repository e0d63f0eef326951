"""DINOv2's forward pass, on timm's weights.

It is written out here to read the class token's attention, and so that a search need not import
timm, which takes longer than all the rest of it.
"""

from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, layer_norm, normalize

from aphash.best.pooling import Layer

HEAD_WIDTH = 64
PATCH = 14


def _normalise(tokens: Tensor) -> Tensor:
    return layer_norm(tokens, tokens.shape[-1:], eps=1e-6)


class Block(nn.Module):
    """Its norms' and residuals' scales are folded into the linear layers."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.qkv, self.mix = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.expand, self.reduce = nn.Linear(width, 4 * width), nn.Linear(4 * width, width)

    def forward(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        """(n, tokens, width) -> the same, and the class token's attention, (n, heads, tokens)."""
        split = self.qkv(_normalise(tokens)).unflatten(2, (3, -1, HEAD_WIDTH))
        query, key, value = split.permute(2, 0, 3, 1, 4).contiguous()  # (n, heads, tokens, 64)
        # On a CPU and a few hundred tokens, this is faster than scaled_dot_product_attention.
        attention = (query.mul_(HEAD_WIDTH**-0.5) @ key.mT).softmax(3)
        tokens = self.mix((attention @ value).transpose(1, 2).flatten(2)).add_(tokens)
        return self.reduce(gelu(self.expand(_normalise(tokens)))).add_(tokens), attention[:, :, 0]

    def take(self, block: Any) -> None:
        """The weights of one of timm's blocks."""
        for own, norm, linear in (
            (self.qkv, block.norm1, block.attn.qkv),
            (self.expand, block.norm2, block.mlp.fc1),
        ):
            own.weight.copy_(linear.weight * norm.weight)
            own.bias.copy_(linear(norm.bias))
        for own, linear, scale in (
            (self.mix, block.attn.proj, block.ls1.gamma),
            (self.reduce, block.mlp.fc2, block.ls2.gamma),
        ):
            own.weight.copy_(linear.weight * scale.unsqueeze(1))
            own.bias.copy_(linear.bias * scale)


class Dino(nn.Module):
    """At one input shape, for which the position embedding is resampled once."""

    leading: Tensor  # the class token, then any registers: (1, count, width)
    positions: Tensor  # (1, patches, width)

    def __init__(
        self, *, width: int, depth: int, leading: int, grid: list[int], layers: int
    ) -> None:
        super().__init__()
        self.shape = {"width": width, "depth": depth, "leading": leading, "grid": grid}
        self.width, self.layers, self.grid = width, min(layers, depth), grid
        self.embed = nn.Conv2d(3, width, PATCH, PATCH)
        self.register_buffer("leading", torch.empty(1, leading, width))
        self.register_buffer("positions", torch.empty(1, grid[0] * grid[1], width))
        self.blocks = nn.ModuleList(Block(width) for _ in range(depth))
        self.norm = nn.LayerNorm(width, eps=1e-6)

    @classmethod
    @torch.no_grad()
    def from_timm(cls, vit: Any, layers: int) -> Self:
        width, leading, grid = vit.embed_dim, vit.num_prefix_tokens, list(vit.patch_embed.grid_size)
        dino = cls(width=width, depth=len(vit.blocks), leading=leading, grid=grid, layers=layers)
        blank = vit._pos_embed(torch.zeros_like(dino.positions))
        dino.leading, dino.positions = blank[:, :leading].clone(), blank[:, leading:].clone()
        dino.embed, dino.norm = vit.patch_embed.proj, vit.norm
        for own, block in zip(dino.blocks, vit.blocks, strict=True):
            assert isinstance(own, Block)
            own.take(block)
        return dino

    def forward(self, images: Tensor) -> list[Layer]:
        """Normalised images, (n, 3, height, width) -> the last layers, in float32."""
        patches = self.embed(images).flatten(2).mT + self.positions
        tokens = torch.cat([self.leading.expand(len(images), -1, -1), patches], dim=1)
        first_patch, layers = self.leading.size(1), []
        for depth, block in enumerate(self.blocks):
            tokens, attention = block(tokens)
            if depth >= len(self.blocks) - self.layers:
                normed, weights = (
                    self.norm(tokens).float(),
                    attention[..., first_patch:].float().mean(1),
                )
                layers.append(Layer(normed[:, 0], normed[:, first_patch:], normalize(weights, p=1)))
        return layers
