"""One run from start to end: train, encode, and write the model, the codes and a record."""

import json
import os
import shlex
import subprocess
import sys
import time
from typing import Any

import numpy as np
import torch

from aphash import distributed, hardware
from aphash.codes import Codes
from aphash.data.prepared import Prepared
from aphash.data.splits import assign_roles
from aphash.encode import Encoder
from aphash.errors import InputError
from aphash.files import replacing
from aphash.model.storage import Model, save_model
from aphash.recovery import Recovery
from aphash.settings import Job
from aphash.train import Trainer

RECORD_VERSION = 1


def execute(job: Job) -> dict[str, Any]:
    """Carry out the job, in this process or under torchrun, and return its record."""
    if options := job.recipe.train.torchrun:
        _launch(job, shlex.split(options))
    else:
        _train_and_encode(job)
    # Of several machines, only the first has one.
    return json.loads(job.record.read_bytes()) if job.record.exists() else {}


def _launch(job: Job, options: list[str]) -> None:
    torchrun = [sys.executable, "-m", "torch.distributed.run", *options]
    command = [*torchrun, "-m", "aphash.run", job.model_dump_json()]
    # Through a pipe, because a notebook's stderr is not the process's own.
    with subprocess.Popen(command, stderr=subprocess.PIPE) as workers:
        assert workers.stderr
        while chunk := os.read(workers.stderr.fileno(), 4096):
            print(chunk.decode(errors="replace"), end="", file=sys.stderr, flush=True)
    if workers.returncode:
        raise InputError(f"torchrun failed with status {workers.returncode}; its report is above")


def _train_and_encode(job: Job) -> None:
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
    record = {
        "format_version": RECORD_VERSION,
        "recipe": recipe.model_dump(),
        "side": data.side,
        "data": data.fingerprint,
        "code": job.code,
        "commit": job.commit,
        "hardware": hardware.describe(trainer.device),
        "processes": distributed.size(),
        "precision": str(trainer.dtype).removeprefix("torch."),
        "torch": torch.__version__,
        "train_seconds": sum(epoch["seconds"] for epoch in trainer.history),
        "encode_seconds": time.perf_counter() - started,
        "epochs": trainer.history,
    }
    save_model(Model(network, recipe, data.side, data.classes), job.model)
    Codes(
        query=query.codes,
        database=database.codes,
        query_labels=data.labels[roles.query],
        database_labels=data.labels[roles.database],
        classes=np.array(data.classes),
        query_rows=roles.query,
        database_rows=roles.database,
        query_windows=query.windows,
    ).save(job.codes)
    with replacing(job.record) as temporary:
        temporary.write_bytes(json.dumps(record, indent=1).encode() + b"\n")
    recovery.discard()


if __name__ == "__main__":  # one of torchrun's workers
    own_job = Job.model_validate_json(sys.argv[1])
    with distributed.joined(hardware.choose_device(own_job.recipe.train.device)):
        _train_and_encode(own_job)
