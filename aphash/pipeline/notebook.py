"""Running a notebook with papermill, on this interpreter, to a file without noise."""

import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager
lazy import nbformat
lazy import papermill

from aphash.errors import InputError

# The collector would scan torch's objects over and over while they are being imported.
PRELOAD = """\
import gc, warnings
warnings.filterwarnings("ignore", "IProgress not found")
gc.disable()
try:
    import {modules}
finally:
    gc.freeze()
    gc.enable()
"""


@contextmanager
def _kernel(source: Path) -> Iterator[KernelManager]:
    """It imports the notebook's part of the library while this process imports papermill."""
    modules = re.findall(r'"from (aphash[\w.]*) import ', source.read_text("utf-8"))
    preload = PRELOAD.format(modules=", ".join(["aphash", *modules]))
    with tempfile.TemporaryDirectory() as sockets:
        kernel = KernelManager(
            # With no folders to search, "python3" can only mean the running interpreter.
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            client_class="jupyter_client.asynchronous.AsyncKernelClient",
        )
        if os.name == "posix":
            kernel.transport, kernel.ip = "ipc", f"{sockets}/kernel"
        kernel.start_kernel(extra_arguments=["-c", preload, "--HistoryManager.enabled=False"])
        try:
            yield kernel
        finally:
            kernel.shutdown_kernel(now=True)


def _scrub(notebook: Any) -> None:
    """Drop times, ids and progress bars, so that equal results give equal files."""
    notebook.metadata.pop("papermill", None)
    notebook.metadata.language_info = {"name": "python"}
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        cell.metadata = {"tags": cell.metadata.tags} if cell.metadata.get("tags") else {}
        if cell.cell_type == "code":
            cell.outputs = [out for out in cell.outputs if out.get("name") != "stderr"]


def run_notebook(source: Path, executed: Path, **parameters: Any) -> None:
    with _kernel(source) as kernel:
        if unknown := parameters.keys() - papermill.inspect_notebook(source).keys():
            raise InputError(f"{source} has no parameter {', '.join(sorted(unknown))}")
        try:
            notebook = papermill.execute_notebook(
                source,
                None,
                parameters,
                kernel_name="python3",
                km=kernel,
                progress_bar=False,
                stderr_file=sys.stderr,
            )
        except papermill.PapermillExecutionError as error:
            if error.ename == InputError.__name__:
                raise InputError(error.evalue) from None
            raise
    _scrub(notebook)
    executed.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(nbformat.from_dict(notebook), executed)
