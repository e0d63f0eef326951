import pytest
import timm
import torch
from conftest import PAPER, network_settings
from safetensors.torch import save_file
from torch.nn.functional import interpolate

from aphash import InputError
from aphash.losses import Batch, Task, create_loss, loss_names
from aphash.model.backbone import Backbone
from aphash.model.network import HashNetwork
from aphash.model.regions import Regions, area, choose_dropped, find_regions, keep_mask, select_rois
from aphash.model.resample import crop_and_resize
from aphash.settings import Network
from benchmarks import reference


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.mark.parametrize(
    "switches",
    [
        {},
        {"pyramid": True},
        {"pyramid": True, "spatial_attention": True},
        {"pyramid": True, "channel_attention": True, "alpha": 0.3},
        PAPER,
        PAPER | {"zoom": False},
        PAPER | {"dropblock": False},
        PAPER | {"refine": "image"},
    ],
)
def test_outputs_and_gradients_equal_the_literal_network(switches):
    network = HashNetwork(network_settings(**switches), 8)
    for name, parameter in network.named_parameters():
        if ".spatial." in name:  # at zero, every cell would tie
            torch.nn.init.normal_(parameter, std=0.05)
    images, target = 255 * torch.rand(4, 3, 96, 96), torch.randn(4, 8)
    draws = torch.tensor([[0.1, 0.5], [0.4, 0.9], [0.7, 0.2], [0.2, 0.0]])
    ours = network(images, draws)
    literal = reference.LiteralNetwork(network)((images - network.mean) / network.deviation, draws)
    torch.testing.assert_close(ours, literal, atol=2e-3, rtol=0)
    gradients = [
        torch.cat(
            [g.flatten() for g in torch.autograd.grad((u * target).sum(), network.parameters())]
        )
        for u in (ours, literal)
    ]
    assert (gradients[0] - gradients[1]).norm() < 0.02 * gradients[1].norm()


@pytest.mark.parametrize("cells", [2, 7, 12, 28, 56])
@pytest.mark.parametrize("anchor", [1 / 7, 2 / 7, 4 / 7])
@pytest.mark.parametrize("adaptive", [True, False])
def test_batched_rois_equal_the_loop(cells, anchor, adaptive):
    settings = Network(adaptive_nms=adaptive)
    gates = torch.rand(6, 1, cells, cells) ** torch.arange(1, 60, 10).view(6, 1, 1, 1)
    batched = select_rois(gates, anchor=anchor, count=5, settings=settings)
    for gate, rois in zip(gates, batched, strict=True):
        expected = reference.select_rois(gate[0].numpy(), anchor, 5, settings)
        torch.testing.assert_close(rois[area(rois) > 0], torch.tensor(expected).view(-1, 4))


def test_a_near_equal_neighbour_widens_the_roi_by_one_cell():
    gate = torch.zeros(1, 1, 56, 56)
    gate[0, 0, 20, 30:32] = torch.tensor([1, 0.95])
    roi = select_rois(gate, anchor=1 / 7, count=1, settings=Network())
    assert (448 * roi).flatten().tolist() == pytest.approx([212, 132, 284, 196])


def test_mirrored_attention_gives_a_mirrored_window():
    gates, settings = [torch.rand(5, 1, h, h) for h in (28, 14, 7)], Network(**PAPER)
    window = find_regions(gates, None, settings).window
    mirrored = find_regions([gate.flip(3) for gate in gates], None, settings).window
    torch.testing.assert_close(1 - mirrored[:, [2, 0]], window[:, [0, 2]])


@pytest.mark.parametrize("value", [0.0, float("nan")])
def test_without_proposals_the_window_is_the_whole_map(value):
    gates = [torch.full((1, 1, h, h), value) for h in (8, 4, 2)]
    regions = find_regions(gates, torch.zeros(1, 2), Network(**PAPER))
    assert regions.window.tolist() == [[0, 0, 1, 1]]
    assert (keep_mask(regions, 8) == 1).all()


def test_dropblock_picks_levels_and_rois_at_the_papers_rates():
    def level(*sides):
        return torch.tensor([[0, 0, side, side] for side in sides]).expand(20000, -1, -1)

    sides = choose_dropped([level(0.1, 0.2, 0.0), level(0.3)], torch.rand(20000, 2))[:, 2]
    shares = [(sides == side).float().mean() for side in (0.1, 0.2, 0.3, 0)]
    assert shares == pytest.approx([0.15, 0.15, 0.3, 0.4], abs=0.015)


def test_the_mask_keeps_the_mean_within_the_window():
    regions = Regions(
        [], torch.tensor([[0.3, 0.3, 0.45, 0.6]]), torch.tensor([[0.25, 0.25, 0.75, 1]])
    )
    assert keep_mask(regions, 8)[0, 0, 2:, 2:6].mean() == pytest.approx(1)


def test_resampling_equals_slicing_and_interpolating():
    maps = torch.randn(1, 5, 16, 16)
    zoomed = crop_and_resize(maps, torch.tensor([[2, 4, 11, 16]]) / 16, 16)
    torch.testing.assert_close(zoomed, interpolate(maps[..., 4:, 2:11], 16, mode="bilinear"))
    mirrored = crop_and_resize(maps, torch.tensor([[1.0, 0, 0, 1]]), 6)
    expected = interpolate(maps.flip(3), 6, mode="bilinear", antialias=True)
    torch.testing.assert_close(mirrored, expected)


@pytest.mark.parametrize(("name", "side"), [("resnet34", 64), ("resnet50", 160)])
def test_other_backbones_and_sides_encode_a_single_image(name, side):
    network = HashNetwork(Network(backbone=name, weights="random", **PAPER), 5).eval()
    assert network(torch.rand(1, 3, side, side)).shape == (1, 5)


@pytest.mark.parametrize(("suffix", "save"), [(".pth", torch.save), (".safetensors", save_file)])
def test_local_weights_give_timms_features_frozen_or_not(tmp_path, suffix, save):
    resnet, images = timm.create_model("resnet18", zero_init_last=False), torch.randn(2, 3, 64, 64)
    resnet(images)  # moves the running statistics off their defaults
    save(resnet.state_dict(), path := str(tmp_path / f"weights{suffix}"))
    backbone, expected = Backbone("resnet18", path).eval(), resnet.eval().forward_features(images)
    for frozen in ("none", "layer2"):
        backbone.freeze(frozen)
        features = backbone.upper(backbone.lower(images))[2]
        torch.testing.assert_close(features, expected, atol=1e-4, rtol=1e-4)
    with pytest.raises(InputError, match="cannot load the resnet34 weights"):
        Backbone("resnet34", path)


@pytest.mark.parametrize("name", loss_names())
def test_a_step_never_reads_a_value_back_from_the_device(name):
    """Meta tensors hold no values, so whatever would make the host wait for a GPU raises here."""
    with torch.device("meta"):
        network = HashNetwork(network_settings(**PAPER), 8)
        images = crop_and_resize(torch.rand(4, 3, 64, 64), torch.rand(4, 4), 64)
        u = network.head(network.look(images, torch.rand(4, 2)).features)
        batch = Batch(torch.arange(4), torch.arange(4), 0.5)
    create_loss(name, Task(8, 4, 4), {}).to("meta")(u, batch).backward()
    assert all(parameter.grad is not None for parameter in network.parameters())
