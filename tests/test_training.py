import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
import torch
from conftest import job_for, tiny_recipe

from aphash import InputError, mean_average_precision
from aphash.app.viewers import open_viewer
from aphash.batches import side_at
from aphash.codes import Codes
from aphash.data.prepared import MANIFEST, PIXELS, Prepared
from aphash.encode import Encoder
from aphash.losses import loss_names
from aphash.model.storage import Model, load_model
from aphash.run import execute
from aphash.settings import Training
from aphash.train import Trainer

CPU = torch.device("cpu")
TWO_PROCESSES = (
    "--nproc-per-node 2 --master-addr 127.0.0.1 --rdzv-backend c10d --rdzv-endpoint 127.0.0.1:0"
)


def trainer(recipe, dataset):
    return Trainer(recipe, Prepared(dataset), np.arange(17))


def kill_after_an_epoch(job):
    script = (
        "import sys, aphash.run as r; r.execute(r.Job[r.Recipe].model_validate_json(sys.argv[1]))"
    )
    process = psutil.Popen([sys.executable, "-c", script, job.model_dump_json()])
    while not list(job.recovery.glob("v*.pt")):
        assert process.poll() is None
        time.sleep(0.01)
    for member in [*process.children(recursive=True), process]:
        member.send_signal(signal.SIGKILL)
    process.wait()
    assert not job.codes.exists()


@pytest.mark.parametrize("loss", loss_names())
def test_every_loss_learns_and_trains_what_it_owns(loss, dataset):
    run = trainer(tiny_recipe(loss, network={}, epochs=6, batch_size=16), dataset)
    owned = [parameter.clone() for parameter in run.objective.loss.parameters()]
    run.fit()
    assert run.history[-1]["loss"] < run.history[0]["loss"]
    for before, after in zip(owned, run.objective.loss.parameters(), strict=True):
        assert not torch.equal(before, after)


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_a_run_retrieves_and_its_stored_model_gives_its_codes(precision, dataset, tmp_path):
    recipe = tiny_recipe(epochs=8, frozen="layer1", precision=precision)
    job = job_for(recipe, dataset, tmp_path)
    assert execute(job)["precision"] == precision
    codes, data = Codes.load(job.codes), Prepared(dataset)
    names = ("query", "database", "query_labels", "database_labels")
    assert mean_average_precision(**{name: getattr(codes, name) for name in names}) > 0.8

    network = load_model(job.model).network
    encoder = Encoder(network, CPU, getattr(torch, precision))
    assert (encoder.encode(data.pixels, codes.query_rows).codes == codes.query).all()
    unfolded = network(torch.tensor(data.pixels[codes.query_rows]).permute(0, 3, 1, 2)) >= 0
    assert (unfolded.numpy() == codes.query).mean() > 0.95
    with np.load(job.codes) as stored:
        assert stored["bits"] == 12
        assert (stored["query"] == np.packbits(codes.query, axis=1)).all()


@pytest.mark.parametrize(("loss", "torchrun"), [("aphash", ""), ("dpsh", TWO_PROCESSES)])
def test_a_killed_run_resumes_to_the_same_model(loss, torchrun, dataset, tmp_path, capfd):
    recipe = tiny_recipe(loss, epochs=4, schedule="triangle", torchrun=torchrun)
    whole, killed = (job_for(recipe, dataset, tmp_path / name) for name in ("whole", "killed"))
    assert execute(whole)["processes"] == (2 if torchrun else 1)
    kill_after_an_epoch(killed)

    other = killed.model_copy(update={"recipe": tiny_recipe(loss, epochs=1)})
    execute(other)
    assert "resumed" not in capfd.readouterr().err
    execute(killed)
    assert "resumed after epoch" in capfd.readouterr().err
    assert killed.model.read_bytes() == whole.model.read_bytes()
    assert killed.codes.read_bytes() == whole.codes.read_bytes()
    assert not list(killed.recovery.iterdir())


def test_two_processes_give_the_gradients_of_one(dataset, tmp_path):
    script = [str(Path(__file__).with_name("first_gradients.py")), str(dataset)]
    torchrun = ["-m", "torch.distributed.run", *TWO_PROCESSES.split()]
    for launcher, name in (([], "one"), (torchrun, "two")):
        subprocess.run([sys.executable, *launcher, *script, tmp_path / name], check=True)
    one, two = (torch.load(tmp_path / name) for name in ("one", "two"))
    assert one.keys() == two.keys() and "loss.classifier.weight" in one
    largest = max(gradient.abs().max() for gradient in one.values())
    torch.testing.assert_close(two, one, rtol=0.01, atol=1e-3 * largest)


def test_a_diverged_network_stops_the_run(dataset):
    run = trainer(tiny_recipe(), dataset)
    run.network.head[1].weight.data.fill_(float("nan"))
    with pytest.raises(InputError, match="not finite"):
        Encoder(run.network, CPU, torch.float32).encode(run.data.pixels, np.arange(2))
    viewer = open_viewer(Model(run.network, run.recipe, 64, run.data.classes).stored())
    with pytest.raises(InputError, match="not finite"):
        viewer.see(run.data.pixels[:2])
    with pytest.raises(InputError, match="loss became nan in epoch 1"):
        run.fit()


def test_zero_is_a_set_bit(dataset):
    run = trainer(tiny_recipe(network={}), dataset)
    for parameter in run.network.head.parameters():
        parameter.data.zero_()
    assert (
        Encoder(run.network, CPU, torch.float32).encode(run.data.pixels, np.arange(2)).codes.all()
    )


def test_images_grow_to_the_full_side():
    sides = [side_at(epoch, 224, Training(epochs=9, first_side=128)) for epoch in range(9)]
    assert sides == [128, 128, 160, 160, 192, 192, 224, 224, 224]
    assert side_at(0, 224, Training(epochs=1, first_side=128)) == 224


def test_a_data_set_larger_than_memory_trains(dataset, tmp_path):
    side = 4096
    count = psutil.virtual_memory().total // (3 * side**2) + 2
    manifest = json.loads((dataset / MANIFEST).read_bytes()) | {"side": side, "paths": [""] * count}
    manifest |= {"labels": [n % 2 for n in range(count)], "is_test": [False] * count}
    (tmp_path / MANIFEST).write_text(json.dumps(manifest))
    with (tmp_path / PIXELS).open("wb") as sparse:
        sparse.truncate(count * 3 * side**2)
    recipe = tiny_recipe(first_side=64, batch_size=2, precision="float32")
    run = Trainer(recipe, Prepared(tmp_path), np.arange(count))
    assert next(run.steps(0)).isfinite()
    (tmp_path / PIXELS).unlink()


def test_gates_start_open_and_each_part_learns_at_its_own_rate(dataset):
    run = trainer(tiny_recipe(backbone_lr_factor=0.5, gate_lr_factor=0.1), dataset)
    look = run.network.look(255 * torch.rand(2, 3, 64, 64))
    assert all((gate == 0.5).all() for gate in look.gates)

    before = {name: value.clone() for name, value in run.network.state_dict().items()}
    next(run.steps(0))
    rates = {"backbone.stem.0": 5e-4, "attention.levels.0.spatial": 1e-4, "head.1": 1e-3}
    for part, rate in rates.items():  # Adam's first step is as long as its rate
        moved = run.network.get_submodule(part).weight - before[f"{part}.weight"]
        assert moved.abs().max().item() == pytest.approx(rate, rel=0.01)
