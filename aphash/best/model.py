"""A fitted `best` model: the extractor and the head."""

from collections.abc import Sequence
from typing import Self

from PIL import Image

from aphash.best.extractor import Extracted, Extractor
from aphash.best.head import Head, blocks_of
from aphash.best.recipe import BestRecipe
from aphash.stored import Stored
from aphash.viewer import Pixels, Seen, Viewer


class BestModel(Viewer):
    def __init__(
        self, recipe: BestRecipe, extractor: Extractor, head: Head, classes: list[str]
    ) -> None:
        self.recipe, self.extractor, self.head, self.classes = recipe, extractor, head, classes
        self.bits, self.width = recipe.bits, len(head.centre)
        self.at_least, self.batch_size = extractor.at_least, extractor.batch_size
        # Visual bits rank the other classes as well, and their noise would undo the ranking.
        self.ranks_queries = recipe.coding.ranked_queries and not len(head.bit_bias)

    def shrink(self, image: Image.Image) -> Pixels:
        return self.extractor.shrink(image)

    def see(self, images: Sequence[Pixels], *, as_queries: bool = False) -> Seen:
        return self.code(self.extractor.extract(images), as_queries=as_queries)

    def code(self, extracted: Extracted, *, as_queries: bool = False) -> Seen:
        x = self.head.standardise(blocks_of(extracted, self.recipe.coding))
        codes = self.head.encode(x, ranked=as_queries and self.ranks_queries)
        return Seen(codes=codes.numpy(), features=x.numpy(), attention=extracted.attention.numpy())

    def stored(self) -> Stored:
        description = {
            "family": "best",
            "recipe": self.recipe.model_dump(),
            "classes": self.classes,
            "extractor": self.extractor.description(),
        }
        parts = {"extractor": self.extractor.state_dict(), "head": vars(self.head)}
        tensors = {f"{part}.{name}": t for part, own in parts.items() for name, t in own.items()}
        return Stored(description, tensors)

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        description = stored.description
        recipe, state = BestRecipe(**description["recipe"]), stored.under("extractor")
        extractor = Extractor.restore(recipe.features, description["extractor"], state)
        return cls(recipe, extractor, Head(**stored.under("head")), description["classes"])
