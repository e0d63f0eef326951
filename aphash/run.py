"""One run from start to end: train, encode, and write the model, the codes and a record."""

import json
import os
import shlex
import subprocess
import sys
import time
from typing import Any

from aphash import distributed, hardware
from aphash.codes import Codes
from aphash.data.prepared import Prepared
from aphash.data.splits import assign_roles
from aphash.encode import Encoder
from aphash.errors import InputError
from aphash.model.storage import Model
from aphash.outputs import save_outputs
from aphash.recovery import Recovery
from aphash.settings import Job, Recipe
from aphash.train import Trainer


def execute(job: Job[Recipe]) -> dict[str, Any]:
    """Carry out the job, in this process or under torchrun, and return its record."""
    if options := job.recipe.train.torchrun:
        _launch(job, shlex.split(options))
    else:
        _train_and_encode(job)
    # Of several machines, only the first has one.
    return json.loads(job.record.read_bytes()) if job.record.exists() else {}


def _launch(job: Job[Recipe], options: list[str]) -> None:
    torchrun = [sys.executable, "-m", "torch.distributed.run", *options]
    command = [*torchrun, "-m", "aphash.run", job.model_dump_json()]
    # Through a pipe, because a notebook's stderr is not the process's own.
    with subprocess.Popen(command, stderr=subprocess.PIPE) as workers:
        assert workers.stderr
        while chunk := os.read(workers.stderr.fileno(), 4096):
            print(chunk.decode(errors="replace"), end="", file=sys.stderr, flush=True)
    if workers.returncode:
        raise InputError(f"torchrun failed with status {workers.returncode}; its report is above")


def _train_and_encode(job: Job[Recipe]) -> None:
    recipe, data = job.recipe, Prepared(job.dataset)
    roles = assign_roles(data.labels, data.is_test, recipe.evaluation)
    recovery = Recovery(job.recovery, recipe.model_dump_json(), data.fingerprint, job.code)
    trainer = Trainer(recipe, data, roles.train)
    network = trainer.fit(recovery, title=job.name)
    if distributed.rank() > 0:
        return

    started = time.perf_counter()
    encoder = Encoder(network, trainer.device, trainer.dtype)
    query, database = (encoder.encode(data.pixels, rows) for rows in (roles.query, roles.database))
    facts = {
        "side": data.side,
        **hardware.facts(trainer.device, trainer.dtype),
        "processes": distributed.size(),
        "train_seconds": sum(epoch["seconds"] for epoch in trainer.history),
        "encode_seconds": time.perf_counter() - started,
        "epochs": trainer.history,
    }
    codes = Codes.of(data, roles, query=query.codes, database=database.codes, windows=query.windows)
    save_outputs(job, data, Model(network, recipe, data.side, data.classes).stored(), codes, facts)
    recovery.discard()


if __name__ == "__main__":  # one of torchrun's workers
    own_job = Job[Recipe].model_validate_json(sys.argv[1])
    with distributed.joined(hardware.choose_device(own_job.recipe.train.device)):
        _train_and_encode(own_job)
