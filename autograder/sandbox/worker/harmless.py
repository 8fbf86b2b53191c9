"""Keeping harmless code from tripping over the sandbox. None of this loosens a guard."""

import os
import shutil
import sys
from typing import Any

_KERNEL_FILES = ("/proc/", "/sys/")


def patch_libraries() -> None:
    """Make some library calls do without what the sandbox refuses. Call it before any import."""
    # `shutil.copy` also sets the copy's mode and times, which a worker may not.
    vars(shutil).update(dict.fromkeys(["copymode", "copystat"], lambda *args, **kwargs: None))

    # Libraries such as scikit-learn read these if they exist, and manage without them.
    exists = os.path.exists

    def exists_here(path: Any) -> bool:
        return not (isinstance(path, str) and path.startswith(_KERNEL_FILES)) and exists(path)

    os.path.exists = exists_here

    if sys.platform != "win32":
        import pwd

        def account(uid: int) -> pwd.struct_passwd:
            return pwd.struct_passwd(("student", "x", uid, os.getgid(), "", os.getcwd(), ""))

        # For `Path.home()` and `getpass.getuser()`.
        vars(pwd)["getpwuid"] = account
