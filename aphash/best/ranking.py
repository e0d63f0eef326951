"""Query codes that rank the likeliest classes in order."""

from math import exp

import torch
from torch import Tensor

# What getting each place right is worth. The first never gives way to the others.
WORTH = (1.0, 0.1, 0.03, 0.01)
SHARPNESS = 2.0  # per bit of distance; a lower one asks for wider gaps between classes


def ranked_codes(scores: Tensor, class_codes: Tensor) -> Tensor:
    """(n, classes), (classes, bits) of ±1 -> (n, bits) of ±1.

    Starting from the likeliest class's code, flip the bit that most raises the Plackett-Luce
    likelihood of the classifier's order, until no flip does.
    """
    classes = len(class_codes)
    order = scores.topk(min(len(WORTH), classes), dim=1).indices  # (n, places)
    worth = torch.tensor(WORTH[: order.size(1)])
    chosen = torch.nn.functional.one_hot(order, classes)
    passed = (chosen.cumsum(1) - chosen).bool()  # (n, places, classes): ranked earlier
    query, wanted = class_codes[order[:, 0]], class_codes[order]
    active = torch.arange(len(query))
    while len(active):
        own = query[active].unsqueeze(1)  # (n, 1, bits)
        nearness = SHARPNESS / 2 * own @ class_codes.T  # minus the distance, up to a constant
        rivals = torch.where(passed[active], -torch.inf, nearness).softmax(2)
        agreeing = (1 + own * (rivals @ class_codes)) / 2  # the rivals' share that a flip repels
        growth = agreeing * exp(-SHARPNESS) + (1 - agreeing) * exp(SHARPNESS)
        gain, bit = (worth @ (-SHARPNESS * own * wanted[active] - growth.log())).max(1)
        active, bit = active[gain > 1e-4], bit[gain > 1e-4]
        query[active, bit] *= -1
    return query
