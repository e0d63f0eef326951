"""Fine-grained image retrieval with an attention pyramid and supervised hashing."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from aphash.app.checking import check as check
    from aphash.app.evaluating import evaluate as evaluate
    from aphash.app.fitting import fit as fit
    from aphash.app.indexing import build_index as build_index
    from aphash.app.searching import PhotoIndex as PhotoIndex
    from aphash.data.images import load_image as load_image
    from aphash.errors import InputError as InputError
    from aphash.hamming_index import HammingIndex as HammingIndex
    from aphash.metrics import Ranking as Ranking
    from aphash.metrics import mean_average_precision as mean_average_precision

# Imported on first use, so that scoring codes never waits for torch.
_HOMES = {
    "InputError": "aphash.errors",
    "Ranking": "aphash.metrics",
    "load_image": "aphash.data.images",
    "mean_average_precision": "aphash.metrics",
    "check": "aphash.app.checking",
    "evaluate": "aphash.app.evaluating",
    "fit": "aphash.app.fitting",
    "build_index": "aphash.app.indexing",
    "PhotoIndex": "aphash.app.searching",
    "HammingIndex": "aphash.hamming_index",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'aphash' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
