"""The CUDA path, with the CPU as its reference."""

from itertools import islice

import numpy as np
import pytest
import torch
from conftest import TINY_FEATURES, job_for, paint, tiny_recipe
from PIL import Image
from test_training import CPU, kill_after_an_epoch, trainer

from aphash import hardware
from aphash.best.extractor import Extractor
from aphash.codes import Codes
from aphash.data.prepared import Prepared
from aphash.encode import Encoder
from aphash.losses import loss_names
from aphash.model.storage import load_model
from aphash.run import execute

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs an NVIDIA GPU")
ONE_PROCESS = "--nproc-per-node 1 --rdzv-backend c10d --rdzv-endpoint 127.0.0.1:0"


@pytest.mark.parametrize("loss", loss_names())
def test_a_step_gives_the_loss_and_gradient_of_the_cpu(loss, dataset, monkeypatch):
    monkeypatch.setattr(torch.backends.cudnn, "allow_tf32", False)
    losses, gradients = [], []
    for device in ("cpu", "cuda"):
        # With open gates every ROI is a tie, which each device may break in its own way.
        network = {"pyramid": True, "spatial_attention": True, "channel_attention": True}
        run = trainer(tiny_recipe(loss, network, device=device, precision="float32"), dataset)
        losses.append(next(run.steps(0)).item())
        gradients.append(torch.cat([p.grad.flatten().cpu() for p in run.objective.parameters()]))
    assert losses[1] == pytest.approx(losses[0], rel=1e-3)
    assert (gradients[1] - gradients[0]).norm() < 0.05 * gradients[0].norm()


@pytest.mark.parametrize("loss", loss_names())
def test_a_step_never_waits_for_the_gpu(loss, dataset):
    steps = trainer(tiny_recipe(loss, device="cuda", batch_size=4), dataset).steps(0)
    next(steps)
    torch.cuda.set_sync_debug_mode("error")
    try:
        losses = list(islice(steps, 2))
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert torch.stack(losses).isfinite().all()


@pytest.mark.parametrize("torchrun", ["", ONE_PROCESS])
def test_a_killed_run_resumes_to_the_same_model_which_a_cpu_can_use(torchrun, dataset, tmp_path):
    recipe = tiny_recipe(epochs=8, frozen="layer1", device="cuda", torchrun=torchrun)
    whole, killed = (job_for(recipe, dataset, tmp_path / name) for name in ("whole", "killed"))
    assert execute(whole)["hardware"] == torch.cuda.get_device_name()
    kill_after_an_epoch(killed)
    execute(killed)
    assert killed.model.read_bytes() == whole.model.read_bytes()

    codes = Codes.load(whole.codes)
    encoder = Encoder(load_model(whole.model).network, CPU, torch.float32)
    on_cpu = encoder.encode(Prepared(dataset).pixels, codes.database_rows).codes
    assert (on_cpu == codes.database).mean() > 0.9


def test_best_sees_what_it_sees_on_a_cpu(tmp_path, monkeypatch):
    photos = [Image.open(paint(tmp_path / f"{number}.png", number)) for number in range(6)]
    settings = TINY_FEATURES.model_copy(update={"side": 56, "second_look": True})
    on_gpu = Extractor.create(settings, photos)
    state = {name: value.cpu().float() for name, value in on_gpu.state_dict().items()}
    monkeypatch.setattr(hardware, "choose_device", lambda: CPU)
    on_cpu = Extractor.restore(settings, on_gpu.description(), state)

    pixels = [on_gpu.shrink(photo) for photo in photos]
    seen, expected = on_gpu.extract(pixels), on_cpu.extract(pixels)
    assert on_gpu.device.type == "cuda"
    assert torch.cosine_similarity(seen.tokens.float(), expected.tokens.float(), -1).min() > 0.99
    assert np.allclose(seen.windows, expected.windows, atol=0.1)
