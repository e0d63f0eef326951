"""`aphash fit`: from labelled photos to a model."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch

from aphash.app.catalogue import labelled_photos
from aphash.app.evaluating import Coded, Score, encode, marks, score
from aphash.app.methods import SIDE, recipe_for
from aphash.app.overwriting import claim
from aphash.app.viewers import open_viewer
from aphash.best.features import create_extractor, extract_photos
from aphash.best.fitting import fit_head
from aphash.best.head import blocks_of
from aphash.best.model import BestModel
from aphash.best.recipe import BestRecipe
from aphash.data.photo import Photo, names_in
from aphash.data.prepare import Data, load_photo, prepare_photos, training_classes
from aphash.data.reading import StrPath
from aphash.losses._class_codes import class_codes
from aphash.model.storage import Model
from aphash.settings import Recipe
from aphash.stored import Stored
from aphash.train import Trainer
from aphash.viewer import Viewer


def _fit_best(
    recipe: BestRecipe, photos: list[Photo], source: Path
) -> tuple[Stored, Viewer, Coded]:
    extractor = create_extractor(recipe.features, photos, load_photo)
    kept, extracted = extract_photos(extractor, photos, load_photo, "learning")
    classes = training_classes(source, kept)
    places = {name: place for place, name in enumerate(classes)}
    labels = torch.tensor([places[photo.label] for photo in kept])
    head = fit_head(blocks_of(extracted, recipe.coding), labels, recipe)
    model = BestModel(recipe, extractor, head, classes)
    return model.stored(), model, (kept, model.code(extracted).codes)


def _fit_network(recipe: Recipe, photos: list[Photo], source: Path) -> tuple[Stored, Viewer, Coded]:
    with TemporaryDirectory() as folder:
        data = prepare_photos(photos, source, Data(source="", side=SIDE), Path(folder))
        network = Trainer(recipe, data, np.arange(len(data.labels))).fit()
        stored, readable = Model(network, recipe, SIDE, data.classes).stored(), set(data.paths)
        del data  # Windows cannot remove a mapped file
    named, viewer = zip(photos, names_in(source, photos), strict=True), open_viewer(stored)
    kept = [photo for photo, name in named if name in readable]
    return stored, viewer, encode(viewer, kept, as_queries=False)


def fit(
    photos: StrPath, output: StrPath, *, bits: int = 32, method: str = "best-fast"
) -> Score | None:
    """Train on the training split alone, write the model, and score it on the other photos."""
    source, path, listed = Path(photos), Path(output).resolve(), labelled_photos(Path(photos))
    training = [photo for photo in listed if photo.split == "train"]
    recipe = recipe_for(method, bits=bits, images=len(training))
    classes = training_classes(source, training)
    claim(path, "model")
    if isinstance(recipe, BestRecipe):
        class_codes(len(classes), recipe.bits)  # too few bits fail before the work
        stored, viewer, database = _fit_best(recipe, training, source)
    else:
        stored, viewer, database = _fit_network(recipe, training, source)
    stored.description["trained_on"] = marks(source, database[0])
    claim(path, "model")  # again, as training may take long
    stored.save(path, "model")
    tests = [photo for photo in listed if photo.split == "test"]
    return score(query=encode(viewer, tests, as_queries=True), database=database)
