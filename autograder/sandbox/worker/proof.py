"""Checking that a confined worker cannot read private files, before it is given any code."""

import os
from collections.abc import Iterable
from contextlib import suppress

import numpy as np


def exposed(private: Iterable[str], by_modes_alone: bool) -> str:
    """Say why the guard on files does not hold, or nothing if it does.

    Where only modes guard a folder, a worker that can enter it may reach any file in it by name.
    """
    for path in private:
        if _opens(path) or (by_modes_alone and os.path.isdir(path) and os.access(path, os.X_OK)):
            remedy = (
                " With neither Landlock nor a chroot, close it or a folder above it to other "
                "users (`chmod 700`), and keep Python outside that folder."
            )
            return f"a worker could read {path}." + (remedy if by_modes_alone else "")
    for library in (os.__file__, np.__file__):
        if not _opens(library):
            return f"a worker cannot read {library}. Install Python where all users can read it."
    return ""


def _opens(path: str) -> bool:
    with suppress(OSError):
        os.close(os.open(path, os.O_RDONLY | os.O_NONBLOCK))
        return True
    return False
