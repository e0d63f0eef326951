"""Running a notebook with papermill, on this interpreter, to a file without noise."""

import os
import sys
import tempfile
from pathlib import Path
from typing import Any

import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager

from aphash.errors import InputError


def _kernel_manager(sockets: str) -> type[AsyncKernelManager]:
    class OwnKernel(AsyncKernelManager):
        def __init__(self, **options: Any) -> None:
            # With no folders to search, "python3" can only mean the running interpreter.
            super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **options)
            if os.name == "posix":
                self.transport, self.ip = "ipc", f"{sockets}/kernel"

    return OwnKernel


def _scrub(notebook: nbformat.NotebookNode) -> None:
    """Drop times, ids and progress bars, so that equal results give equal files."""
    notebook.metadata.pop("papermill", None)
    notebook.metadata.language_info = {"name": "python"}
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        cell.metadata = {"tags": cell.metadata.tags} if cell.metadata.get("tags") else {}
        if cell.cell_type == "code":
            cell.outputs = [out for out in cell.outputs if out.get("name") != "stderr"]


def run_notebook(source: Path, executed: Path, **parameters: Any) -> None:
    if unknown := parameters.keys() - papermill.inspect_notebook(source).keys():
        raise InputError(f"{source} has no parameter {', '.join(sorted(unknown))}")
    try:
        with tempfile.TemporaryDirectory() as sockets:
            notebook = papermill.execute_notebook(
                source,
                None,
                parameters,
                kernel_name="python3",
                kernel_manager_class=_kernel_manager(sockets),
                shutdown_kernel="immediate",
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
