"""Fine-grained image retrieval with an attention pyramid and supervised hashing."""

# Lazy, so that scoring codes never waits for torch.
lazy from aphash.app.checking import check
lazy from aphash.app.evaluating import evaluate
lazy from aphash.app.fitting import fit
lazy from aphash.app.indexing import build_index
lazy from aphash.app.searching import PhotoIndex
lazy from aphash.data.images import load_image
lazy from aphash.errors import InputError
lazy from aphash.hamming_index import HammingIndex
lazy from aphash.metrics import Ranking, mean_average_precision

__all__ = [
    "HammingIndex",
    "InputError",
    "PhotoIndex",
    "Ranking",
    "build_index",
    "check",
    "evaluate",
    "fit",
    "load_image",
    "mean_average_precision",
]
