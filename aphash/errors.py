"""The error that commands show as a message instead of a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Something that the user can mend: a file, a setting or an argument."""


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


@contextmanager
def validating(where: str) -> Iterator[None]:
    """Turn pydantic's report into one line that names each offending key."""
    from pydantic import ValidationError

    try:
        yield
    except ValidationError as error:
        faults = []
        for fault in error.errors():
            unknown = fault["type"] in ("extra_forbidden", "unexpected_keyword_argument")
            reason = "unknown setting" if unknown else fault["msg"].removeprefix("Value error, ")
            key = ".".join(map(str, fault["loc"]))
            faults.append(f"{key}: {reason}" if key else reason)
        raise InputError(f"{where}: {'; '.join(faults)}") from None
