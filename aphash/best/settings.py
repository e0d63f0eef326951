"""Settings of the frozen features, apart from the recipe so that it never outdates their cache."""

from typing import Annotated

from pydantic import Field, PositiveInt

from aphash.settings import Settings


class Features(Settings):
    """All that the slow pass over the images depends on."""

    backbone: str = "vit_small_patch14_reg4_dinov2.lvd142m"  # any timm model
    pretrained: bool = True
    side: Annotated[int, Field(ge=28)] = 224  # the input has this square's area
    keep_shape: bool = True  # and the training photos' median shape
    layers: PositiveInt = 4
    second_look: bool = False
