from itertools import product

import numpy as np
import pytest
import timm
import torch
from conftest import TINY_FEATURES
from PIL import Image
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from aphash import InputError, mean_average_precision
from aphash.best.dino import Dino
from aphash.best.extractor import LEFT_OUT, MARGIN, Extractor, attended_window
from aphash.best.features import SharedFeatures
from aphash.best.fitting import fit_head
from aphash.best.head import blocks_of
from aphash.best.model import BestModel
from aphash.best.ranking import ranked_codes
from aphash.best.recipe import BestRecipe, Coding
from aphash.best.settings import Features
from aphash.data.photo import Photo
from aphash.data.splits import always_trained, assign_roles
from aphash.losses._class_codes import class_codes
from aphash.settings import Evaluation
from aphash.stored import Stored


def clusters(classes, each, width, spread, seed=0):
    generator = torch.Generator().manual_seed(seed)
    labels = torch.arange(classes).repeat(each)
    centres = torch.randn(classes, width, generator=generator)
    return centres[labels] + spread * torch.randn(len(labels), width, generator=generator), labels


def noise(count, size=(90, 60)):
    random = np.random.default_rng(0)
    return [
        Image.fromarray(random.integers(256, size=(*size[::-1], 3), dtype="u1"))
        for _ in range(count)
    ]


@pytest.mark.parametrize("name", ["vit_small_patch14_dinov2", "vit_small_patch14_reg4_dinov2"])
@torch.no_grad()
def test_dino_gives_what_timm_gives(name):
    torch.manual_seed(0)
    vit = timm.create_model(name, img_size=(42, 70), depth=3).eval()
    for parameter in vit.parameters():
        parameter += 0.05 * torch.randn_like(parameter)
    attention, last = [], vit.blocks[-1].attn
    last.fused_attn = False
    last.attn_drop.register_forward_hook(lambda _module, _in, out: attention.append(out))
    images, first = torch.randn(2, 3, 42, 70), vit.num_prefix_tokens
    tokens, layer = vit.forward_features(images), Dino.from_timm(vit, 2)(images)[-1]
    weights = attention[0][:, :, 0, first:].mean(1)
    expected = tokens[:, 0], tokens[:, first:], weights / weights.sum(1, keepdim=True)
    torch.testing.assert_close(tuple(vars(layer).values()), expected, atol=1e-4, rtol=1e-3)


def test_the_window_encloses_what_is_attended():
    attention = torch.zeros(1, 10, 20)
    attention[:, 2:4, 10:] = 1
    room = [MARGIN - LEFT_OUT * share for share in (0.5, 0.2)]
    expected = [0.5 - room[0], 0.2 - room[1], 1, 0.4 + room[1]]
    assert attended_window(attention)[0].tolist() == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("width", [10, 300])
def test_the_classifier_is_scikit_learns(width):
    x, labels = clusters(5, 30, width, spread=4)
    recipe = BestRecipe(bits=8, coding=Coding(shrinkage=1))
    head = fit_head([x[:100]], labels[:100], recipe)
    reference = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.5).fit(x[:100], labels[:100])
    scores = head.standardise([x[100:]]) @ head.class_weight + head.class_bias
    np.testing.assert_allclose((2 * scores).softmax(1), reference.predict_proba(x[100:]), atol=1e-3)


@pytest.mark.parametrize(("classes", "bits"), [(2, 1), (2, 64), (20, 32), (60, 64)])
def test_ranked_queries_keep_the_likeliest_class_first_and_put_the_next_second(classes, bits):
    torch.manual_seed(0)
    scores, codes = torch.randn(200, classes), class_codes(classes, bits)
    nearness = (ranked_codes(scores, codes) @ codes.T).gather(1, scores.argsort(1, descending=True))
    assert (nearness[:, :1] > nearness[:, 1:]).all()
    assert (nearness[:, 1:2] > nearness[:, 2:]).all(1).float().mean() > 0.9


@pytest.mark.parametrize("head", ["classes", "itq", "orthohash", "aphash"])
@pytest.mark.parametrize("bits", [12, 100])
def test_every_head_retrieves(head, bits):
    x, labels = clusters(6, 30, 40, spread=0.6)
    fitted = fit_head(
        [x[:120]], labels[:120], BestRecipe(bits=bits, coding=Coding(head=head, lr=0.01))
    )
    codes = fitted.encode(fitted.standardise([x]))
    assert codes.shape == (180, bits)
    sets = {"query": codes[120:], "database": codes[:120]}
    assert (
        mean_average_precision(**sets, query_labels=labels[120:], database_labels=labels[:120])
        > 0.9
    )


def test_visual_bits_tell_apart_classes_that_were_never_seen():
    x, labels = clusters(12, 30, 60, spread=0.7)
    seen, scores = labels < 2, []
    for visual in (False, True):
        head = fit_head(
            [x[seen]], labels[seen], BestRecipe(bits=64, coding=Coding(visual_bits=visual))
        )
        codes, own = head.encode(head.standardise([x[~seen]])), labels[~seen]
        scores.append(
            mean_average_precision(
                query=codes, database=codes, query_labels=own, database_labels=own
            )
        )
    assert scores[1] > 2 * scores[0]


@pytest.mark.parametrize(
    "changes",
    [{"second_look": True}, {"backbone": "convnext_atto"}, {"backbone": "vit_tiny_patch16_224"}],
)
def test_a_stored_model_gives_the_same_codes(changes, tmp_path):
    settings, images = TINY_FEATURES.model_copy(update={"side": 64} | changes), noise(6)
    extractor, recipe = Extractor.create(settings, images), BestRecipe(bits=20, features=settings)
    pixels = [extractor.shrink(image) for image in images]
    head = fit_head(
        blocks_of(extractor.extract(pixels), recipe.coding), torch.arange(6) % 2, recipe
    )
    model = BestModel(recipe, extractor, head, ["a", "b"])
    model.stored().save(tmp_path / "model", "model")
    again = BestModel.restore(Stored.load(tmp_path / "model", "model"))
    np.testing.assert_equal(vars(again.see(pixels)), vars(model.see(pixels)))


def test_an_unknown_backbone_is_named():
    with pytest.raises(InputError, match="cannot load the timm model nonesuch"):
        Extractor.create(Features(backbone="nonesuch"), noise(1))


def test_the_parts_are_found_on_images_that_every_protocol_trains_on():
    random = np.random.default_rng(0)
    labels, is_test = random.integers(9, size=400), random.random(400) < 0.3
    rows = always_trained(labels, is_test)
    protocols = ("standard", "held-out-database", "unseen-classes")
    for score_on, protocol in product(("test", "validation"), protocols):
        roles = assign_roles(labels, is_test, Evaluation(score_on=score_on, protocol=protocol))
        assert len(rows) > 30 and np.isin(rows, roles.train).all()


def test_runs_share_one_pass_unless_a_setting_differs(tmp_path):
    images, reads = noise(4), []
    photos = [Photo(tmp_path / str(n), "a", "train") for n in range(4)]

    def features(settings):
        def load(photo, at_least):
            reads.append(photo)
            return images[photos.index(photo)]

        reads.clear()
        return SharedFeatures(settings, photos, np.zeros(4, int), load, tmp_path, "").of_split(
            "train"
        )

    first = features(TINY_FEATURES)
    assert torch.equal(features(TINY_FEATURES).tokens, first.tokens) and not reads
    assert features(TINY_FEATURES.model_copy(update={"layers": 1})).tokens.size(2) == 1 and reads
