"""The paper's network, or a baseline's, as a viewer of photographs."""

from collections.abc import Sequence

import numpy as np
import torch
from PIL import Image
from torch.nn.functional import interpolate

from aphash import hardware
from aphash.data.images import least_side_for, square
from aphash.encode import Encoder, binarise
from aphash.model.storage import Model
from aphash.stored import Stored
from aphash.viewer import Pixels, Seen, Viewer


class NetworkViewer(Viewer):
    def __init__(self, stored: Stored) -> None:
        model, device = Model.restore(stored), hardware.choose_device()
        self.encoder = Encoder(model.network, device, hardware.choose_dtype(device))
        self.standardise = self.encoder.network.head[0]
        self.bits, self.side = model.recipe.bits, model.side
        self.at_least = least_side_for(model.side)
        # The first stage's features: a small change to a photo can move the second stage's window.
        stages = 2 if model.recipe.network.two_stages else 1
        self.width = self.standardise.state_dict()["weight"].numel() // stages
        self.batch_size = self.encoder.batch_size(model.side)

    def shrink(self, image: Image.Image) -> Pixels:
        return np.asarray(square(image, self.side))

    @torch.inference_mode()
    def see(self, images: Sequence[Pixels], *, as_queries: bool = False) -> Seen:
        pixels = torch.from_numpy(np.stack(images)).to(self.encoder.device).permute(0, 3, 1, 2)
        u, look = self.encoder.look(pixels)
        maps = [interpolate(gate, look.gates[0].shape[2:], mode="bilinear") for gate in look.gates]
        attention = torch.cat(maps, 1).mean(1) if maps else torch.ones(len(images), 1, 1)
        return Seen(
            codes=binarise(u),
            features=self.standardise(look.features)[:, : self.width].cpu().numpy(),
            attention=attention.cpu().numpy(),
        )
