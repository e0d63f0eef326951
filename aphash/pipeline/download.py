"""Fetching a data set's archive: resumable, checked, and unpacked in one step."""

import hashlib
import shutil
import tarfile
from http import HTTPStatus
from pathlib import Path

import requests
from tqdm import tqdm

from aphash.errors import InputError


def _download_rest(url: str, partial: Path, size: int) -> None:
    have = partial.stat().st_size if partial.exists() else 0
    if have >= size:
        return
    headers = {"Range": f"bytes={have}-", "Accept-Encoding": "identity"}
    with requests.get(url, headers=headers, stream=True, timeout=60) as response:
        response.raise_for_status()
        if response.status_code != HTTPStatus.PARTIAL_CONTENT:
            have = 0  # the server ignored the range
        with (
            partial.open("ab" if have else "wb") as file,
            tqdm(desc="downloading", total=size, initial=have, unit="B", unit_scale=True) as bar,
        ):
            for chunk in response.iter_content(2**16):
                bar.update(file.write(chunk))


def fetch_archive(url: str, folder: Path, *, size: int, sha256: str) -> None:
    if folder.exists() or folder.is_symlink():
        raise InputError(f"{folder} exists already; remove it to download it again")
    folder.parent.mkdir(parents=True, exist_ok=True)
    partial = folder.with_name(f".{folder.name}.download")
    try:
        _download_rest(url, partial, size)
    except requests.RequestException as error:
        raise InputError(f"cannot download {url} ({error}); run this again to resume") from error

    with partial.open("rb") as file:
        found = hashlib.file_digest(file, "sha256").hexdigest()
    if found != sha256:
        partial.unlink()
        raise InputError(f"{url} has the checksum {found}, not {sha256}; the download was removed")

    unpacked = folder.with_name(f".{folder.name}.unpacking")
    shutil.rmtree(unpacked, ignore_errors=True)
    with tarfile.open(partial) as archive:
        archive.extractall(unpacked, filter="data")
    unpacked.rename(folder)
    partial.unlink()
