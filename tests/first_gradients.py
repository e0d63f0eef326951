"""Saves the gradients of a run's first step; run alone or under torchrun."""

import os
import sys
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import torch
from conftest import tiny_recipe

from aphash import distributed
from aphash.data.prepared import Prepared
from aphash.train import Trainer

with distributed.joined(torch.device("cpu")) if "RANK" in os.environ else nullcontext():
    run = Trainer(tiny_recipe(precision="float32"), Prepared(Path(sys.argv[1])), np.arange(17))
    # Stored statistics, where each process would otherwise normalise by its own share.
    for layer in run.network.modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.register_forward_pre_hook(lambda layer, _: layer.eval() and None)
    next(run.steps(0))
    if distributed.rank() == 0:
        torch.save({name: p.grad for name, p in run.objective.named_parameters()}, sys.argv[2])
