"""Fitting the head: `best`'s own in closed form, or one of those that it is compared with."""

from dataclasses import replace

import torch
from scipy.linalg import eigh
from torch import Tensor, nn

from aphash.best.head import Head
from aphash.best.recipe import BestRecipe
from aphash.errors import InputError
from aphash.losses import Batch, Task, create_loss
from aphash.losses._base import sign
from aphash.losses._class_codes import class_codes

VISUAL_SHRINKAGE = 1.0  # far more than the classifier's, or the bits would only repeat the class
BATCH = 64


def class_bits(bits: int, classes: int) -> int:
    """Half the code, if it keeps the classes well apart; otherwise all of it."""
    half = bits // 2
    return half if half >= 8 and classes <= 2 * half else bits


def _ridge_solve(rows: Tensor, ridge: Tensor, targets: Tensor) -> Tensor:
    """(rows' rows + ridge I)^-1 targets, through the smaller of the two Gram matrices."""
    wide = len(rows) < rows.size(1)
    gram = rows @ rows.T if wide else rows.T @ rows
    gram.diagonal().add_(ridge)
    factor = torch.linalg.cholesky(gram)
    if wide:
        return (targets - rows.T @ torch.cholesky_solve(rows @ targets, factor)) / ridge
    return torch.cholesky_solve(targets, factor)


def _principal_axes(x: Tensor, count: int) -> Tensor:
    return torch.svd_lowrank(x, min(count + 16, *x.shape), niter=4)[2][:, :count]


def itq(x: Tensor, axes: Tensor, bits: int) -> Tensor:
    """ITQ (Gong and Lazebnik, 2011): the axes, turned so that taking signs loses least."""
    projected, turn = x @ axes, torch.randn(axes.size(1), bits)
    for _ in range(50):
        left, _, right = torch.linalg.svd(projected.T @ sign(projected @ turn), full_matrices=False)
        turn = left @ right
    return axes @ turn


def _telling_axes(x: Tensor, residuals: Tensor, span: Tensor, ridge: Tensor, count: int) -> Tensor:
    """Within the span, the axes along which photos vary most against their own class's spread."""
    basis = torch.linalg.qr(span).Q
    total, within = ((v := (rows @ basis).double()).T @ v for rows in (x, residuals))
    within.diagonal().add_(ridge)
    return basis @ torch.tensor(eigh(total.numpy(), within.numpy())[1][:, -count:]).float()


def _classes_head(x: Tensor, labels: Tensor, recipe: BestRecipe) -> dict[str, Tensor]:
    """Linear discriminant analysis with shrinkage."""
    coding, sizes = recipe.coding, labels.bincount()
    named = class_bits(recipe.bits, len(sizes)) if coding.visual_bits else recipe.bits
    codes = class_codes(len(sizes), named)
    means = torch.zeros(len(sizes), x.size(1)).index_add_(0, labels, x) / sizes.unsqueeze(1)
    residuals = x - means[labels]
    # The floor serves classes of one photo each, which have no spread.
    spread = residuals.square().sum().clamp(min=0.01 * len(x)) / x.size(1)
    weight = len(x) * _ridge_solve(residuals, coding.shrinkage * spread, means.T)
    fitted = {"class_weight": weight, "class_bias": -(means.T * weight).sum(0) / 2}
    if visual := recipe.bits - codes.size(1):
        span = torch.cat([weight, _principal_axes(x, visual)], dim=1)
        axes = _telling_axes(x, residuals, span, VISUAL_SHRINKAGE * spread, visual)
        fitted |= {"bit_weight": itq(x, axes, visual), "bit_bias": torch.zeros(visual)}
    return fitted | {"class_codes": codes}


def _itq_head(x: Tensor, _labels: Tensor, recipe: BestRecipe) -> dict[str, Tensor]:
    weight = itq(x, _principal_axes(x, recipe.bits), recipe.bits)
    return {"bit_weight": weight, "bit_bias": torch.zeros(recipe.bits)}


def _trained_head(x: Tensor, labels: Tensor, recipe: BestRecipe) -> dict[str, Tensor]:
    """A linear hash layer under one of the library's losses, with a rate that falls to zero."""
    coding, width, size = recipe.coding, x.size(1), min(BATCH, len(x))
    loss = create_loss(coding.head, Task(recipe.bits, int(labels.max()) + 1, len(x)), {})
    layer, gain = nn.Linear(width, recipe.bits), width**0.5  # to unit variance in each value
    optimiser = torch.optim.Adam([*layer.parameters(), *loss.parameters()], coding.lr, fused=True)
    steps = coding.epochs * (len(x) // size)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
    for epoch in range(coding.epochs):
        for rows in torch.randperm(len(x))[: len(x) // size * size].view(-1, size):
            optimiser.zero_grad()
            loss(layer(gain * x[rows]), Batch(labels[rows], rows, epoch / coding.epochs)).backward()
            optimiser.step()
            schedule.step()
    if not layer.weight.isfinite().all():
        raise InputError(f"the {coding.head} head diverged; lower lr")
    return {"bit_weight": gain * layer.weight.detach().T, "bit_bias": layer.bias.detach()}


def fit_head(blocks: list[Tensor], labels: Tensor, recipe: BestRecipe) -> Head:
    """Each block is (n, values); `labels` is (n,)."""
    torch.manual_seed(recipe.seed)
    variances = [len(blocks) * block.var(0).sum().clamp(min=1e-12) for block in blocks]
    scale = torch.cat([v.rsqrt().expand(b.size(1)) for v, b in zip(variances, blocks, strict=True)])
    blank = Head(
        centre=torch.cat([block.mean(0) for block in blocks]),
        scale=scale,
        class_weight=torch.zeros(len(scale), 1),
        class_bias=torch.zeros(1),
        class_codes=torch.zeros(1, 0),
        bit_weight=torch.zeros(len(scale), 0),
        bit_bias=torch.zeros(0),
    )
    fit = {"classes": _classes_head, "itq": _itq_head}.get(recipe.coding.head, _trained_head)
    return replace(
        blank, **fit(blank.standardise(blocks), labels.unique(return_inverse=True)[1], recipe)
    )
