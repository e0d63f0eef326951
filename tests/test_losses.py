"""Each loss against a loop over plain numbers, written from its formula."""

from itertools import product
from math import dist, exp, log, tanh
from statistics import mean

import numpy as np
import pytest
import torch

from aphash import InputError
from aphash.losses import Batch, Task, create_loss, loss_names
from aphash.losses._class_codes import class_codes

K, CLASSES, N = 12, 4, 7
TASK = Task(bits=K, classes=CLASSES, images=2 * N)


def sample(seed, first_row=0, progress=0.4):
    generator = torch.Generator().manual_seed(seed)
    labels = torch.randint(CLASSES, (N,), generator=generator)
    u = torch.randn(N, K, generator=generator)
    return u, Batch(labels, torch.arange(N) + first_row, progress)


def pairs(rows, labels, others=None, other_labels=None):
    left = list(zip(rows, labels, strict=True))
    right = left if others is None else list(zip(others, other_labels, strict=True))
    return [(a, b, int(x == y)) for (a, x), (b, y) in product(left, right)]


def weighted(costs):
    """Each pair weighs (all pairs) / (pairs of its kind)."""
    kinds = [s for _, s in costs]
    return mean(cost * len(costs) / kinds.count(s) for cost, s in costs)


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


def cosine(a, b):
    return dot(a, b) / (dot(a, a) * dot(b, b)) ** 0.5


def sp(x):
    return log(1 + exp(x))


def hinge(a, b, s):
    return s * dist(a, b) ** 2 / 2 + (1 - s) * max(0, 2 * K - dist(a, b) ** 2) / 2


def cross_entropy(logits, label):
    return log(sum(map(exp, logits))) - logits[label]


def paper(u, y, loss, classification=True, quantisation=True, activation="tanh"):
    h = [[tanh(x) if activation == "tanh" else (1 if x >= 0 else -1) for x in row] for row in u]
    total = quantisation * 0.1 * mean(hinge(*pair) for pair in pairs(h, y))
    if classification:
        w = loss.classifier.weight.tolist()
        total += mean(cross_entropy([dot(c, h[i]) for c in w], y[i]) for i in range(N))
    return total


def dch(u, y, loss, seen=None, seen_labels=None):
    def d(a, b):
        return K / 2 * (1 - min(cosine(a, b), 0.99))

    gamma = 20 * K / 64
    found = pairs(u, y, seen, seen_labels)
    costs = [(s * log(d(a, b) / gamma) + log(1 + gamma / d(a, b)), s) for a, b, s in found]
    return weighted(costs) + 0.1 * mean(log(1 + d([*map(abs, r)], [1] * K) / gamma) for r in u)


def hashnet(u, y, loss, seen=None, seen_labels=None):
    def t(a, b):  # beta = sqrt(1 + floor(0.4 * 8))
        return 10 / K * dot([tanh(2 * x) for x in a], [tanh(2 * x) for x in b])

    return weighted([(sp(t(a, b)) - s * t(a, b), s) for a, b, s in pairs(u, y, seen, seen_labels)])


def csq(u, y, loss):
    centres = class_codes(CLASSES, K).tolist()
    bits = [(tanh(u[i][b]), centres[y[i]][b]) for i, b in product(range(N), range(K))]
    bce = mean(-log((h + 1) / 2 if c > 0 else 1 - (h + 1) / 2) for h, c in bits)
    return bce + 1e-4 * mean((abs(h) - 1) ** 2 for h, _ in bits)


def orthohash(u, y, loss):
    centres = list(enumerate(class_codes(CLASSES, K).tolist()))
    return mean(
        cross_entropy([K**0.5 * (cosine(u[i], c) - 0.2 * (n == y[i])) for n, c in centres], y[i])
        for i in range(N)
    )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("name", "formula", "options"),
    [
        ("aphash", paper, {}),
        ("aphash", paper, {"classification": False}),
        ("aphash", paper, {"quantisation": False}),
        ("aphash", paper, {"activation": "sign"}),
        ("dch", dch, {}),
        ("hashnet", hashnet, {}),
        ("csq", csq, {}),
        ("orthohash", orthohash, {}),
    ],
)
def test_within_batch_losses(name, formula, options, seed):
    loss, (u, batch) = create_loss(name, TASK, options), sample(seed)
    expected = formula(u.tolist(), batch.labels.tolist(), loss, **options)
    assert loss(u, batch).item() == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("balanced", [False, True])
@pytest.mark.parametrize(
    ("name", "cost", "rounding"),
    [
        ("dsh", hinge, lambda x: abs(abs(x) - 1)),
        (
            "dpsh",
            lambda a, b, s: sp(dot(a, b) / 2) - s * dot(a, b) / 2,
            lambda x: (abs(x) - 1) ** 2,
        ),
    ],
)
def test_bank_losses_pair_with_every_output_seen_so_far(name, cost, rounding, balanced):
    loss, seen, seen_labels = create_loss(name, TASK, {"balanced": balanced}), [], []
    for u, batch in (sample(0), sample(1, first_row=N)):
        rows, labels = u.tolist(), batch.labels.tolist()
        seen, seen_labels = seen + rows, seen_labels + labels
        costs = [(cost(a, b, s), s) for a, b, s in pairs(rows, labels, seen, seen_labels)]
        expected = weighted(costs) if balanced else mean(c for c, _ in costs)
        expected += 0.1 * mean(rounding(x) for row in rows for x in row)
        assert loss(u, batch).item() == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(("name", "formula"), [("dch", dch), ("hashnet", hashnet)])
def test_the_optional_bank_pairs_with_every_output_seen_so_far(name, formula):
    loss, seen, seen_labels = create_loss(name, TASK, {"bank": True}), [], []
    for u, batch in (sample(0), sample(1, first_row=N)):
        rows, labels = u.tolist(), batch.labels.tolist()
        seen, seen_labels = seen + rows, seen_labels + labels
        value = loss(u.requires_grad_(), batch)
        value.backward()
        expected = formula(rows, labels, loss, seen, seen_labels)
        assert value.item() == pytest.approx(expected, rel=1e-4)
        assert u.grad.isfinite().all() and u.grad.any()


@pytest.mark.parametrize("name", loss_names())
@pytest.mark.parametrize("scale", [0, 1e4])
@pytest.mark.parametrize("labels", [[0, 0, 0], [0, 1, 2]])
def test_degenerate_batches_keep_finite_gradients(name, scale, labels):
    u = (scale * sample(0)[0][:3]).requires_grad_()
    value = create_loss(name, TASK, {})(u, Batch(torch.tensor(labels), torch.arange(3), 0.0))
    value.backward()
    assert value.isfinite() and u.grad.isfinite().all()


def test_sign_passes_its_gradient_straight_through():
    loss, (u, batch) = create_loss("aphash", TASK, {"activation": "sign"}), sample(0)
    far, at_code = (x.requires_grad_() for x in (100 * u, u.sign()))
    (loss(far, batch) + loss(at_code, batch)).backward()
    assert far.grad.abs().sum() > 0
    torch.testing.assert_close(far.grad, at_code.grad)


@pytest.mark.parametrize(
    ("classes", "bits", "least"),
    [(20, 16, 8), (196, 16, 4), (196, 32, 10), (100, 48, 18), (8, 3, 1), (2, 1, 1), (5, 1000, 490)],
)
def test_class_codes_are_well_separated(classes, bits, least):
    codes = class_codes(classes, bits).numpy()
    distances = (codes[:, None] != codes).sum(2)
    assert codes.shape == (classes, bits) and set(np.unique(codes)) == {-1, 1}
    assert distances[~np.eye(classes, dtype=bool)].min() >= least


def test_mistakes_are_named():
    with pytest.raises(InputError, match="3 bits are too few"):
        class_codes(9, 3)
    with pytest.raises(InputError, match="gama: unknown setting"):
        create_loss("dch", TASK, {"gama": 1})
    with pytest.raises(InputError, match="unknown loss 'dhc'"):
        create_loss("dhc", TASK, {})
