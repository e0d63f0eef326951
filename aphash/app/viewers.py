"""Opening a stored model of either family.

Imports are lazy, because timm takes longer to import than a search with `best` takes to run.
"""

from aphash.stored import Stored
from aphash.viewer import Viewer
lazy from aphash.app.network_viewer import NetworkViewer
lazy from aphash.best.model import BestModel


def open_viewer(model: Stored) -> Viewer:
    if model.description["family"] == "best":
        return BestModel.restore(model)
    return NetworkViewer(model)
