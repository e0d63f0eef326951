"""Opening a stored model of either family."""

from aphash.stored import Stored
from aphash.viewer import Viewer


def open_viewer(model: Stored) -> Viewer:
    # Imported here, because timm takes longer to import than a search with `best` takes to run.
    if model.description["family"] == "best":
        from aphash.best.model import BestModel

        return BestModel.restore(model)
    from aphash.app.network_viewer import NetworkViewer

    return NetworkViewer(model)
