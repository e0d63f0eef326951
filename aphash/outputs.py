"""What a run of any method leaves: its model, its codes and its record."""

import json
from typing import Any

from aphash.codes import Codes
from aphash.data.prepared import Prepared
from aphash.files import replacing
from aphash.settings import Job
from aphash.stored import Stored

RECORD_VERSION = 1


def save_outputs(
    job: Job[Any], data: Prepared, model: Stored, codes: Codes, facts: dict[str, Any]
) -> dict[str, Any]:
    """Returns the record, which is written last."""
    record = {
        "format_version": RECORD_VERSION,
        "recipe": job.recipe.model_dump(),
        "data": data.fingerprint,
        "code": job.code,
        "commit": job.commit,
        **facts,
    }
    model.save(job.model, "model")
    codes.save(job.codes)
    with replacing(job.record) as temporary:
        temporary.write_bytes(json.dumps(record, indent=1).encode() + b"\n")
    return record
