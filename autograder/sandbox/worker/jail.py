"""Guarding files without Landlock, for root: a user id of the worker's own, and a chroot.

Mounts are rarely allowed where Landlock is missing, so the chroot's folder holds hard links to
what a worker may read. It is built once for an installation, and kept in the cache folder.
"""

import fcntl
import hashlib
import os
import pwd
import re
import shutil
import stat
import subprocess
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from autograder.sandbox.worker import readable

# Neither Debian nor systemd gives these out.
_USER_IDS = range(60_600, 61_100)
_BUILDING = 0
_DEVICES = ("/dev/null", "/dev/urandom")


class OwnUser:
    """Confines workers by a user id and a chroot. Without the chroot, they may write nothing."""

    def __init__(self, private: Collection[str], cache: str) -> None:
        Path(cache).mkdir(parents=True, exist_ok=True)
        os.chmod(cache, 0o700)
        # Each byte of this file is a lock, which lasts as long as this process.
        self._locks = os.open(Path(cache, "locks"), os.O_RDWR | os.O_CREAT, 0o600)
        self._user = self._claim_user()
        self._root: Path | None = None
        if _may_chroot(cache):
            fcntl.lockf(self._locks, fcntl.LOCK_EX, 1, _BUILDING)
            self._root = _up_to_date(Path(cache), private)
            fcntl.lockf(self._locks, fcntl.LOCK_UN, 1, _BUILDING)
        self.scratch_parent = str(self._root / "tmp") if self._root else None
        self.can_write = self._root is not None

    def _claim_user(self) -> int:
        for user in sorted(set(_USER_IDS) - {account.pw_uid for account in pwd.getpwall()}):
            with suppress(BlockingIOError, PermissionError):
                fcntl.lockf(self._locks, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, user)
                return user
        raise OSError("every user id for workers is taken")

    def apply(self, scratch: str, data: str | None = None) -> None:
        """Confine this process, which is already in its scratch folder."""
        os.chown(scratch, self._user, self._user)
        if self._root:
            os.chroot(self._root)
            try:
                os.close(os.open(os.devnull, os.O_WRONLY))
            except OSError:  # some containers may not make or use devices
                os.devnull = os.path.abspath(".null")
        os.setgroups([])
        os.setresgid(self._user, self._user, self._user)
        os.setresuid(self._user, self._user, self._user)


def _may_chroot(cache: str) -> bool:
    try:
        os.chroot("/")
    except OSError:
        return False
    return not os.statvfs(cache).f_flag & os.ST_NOEXEC


def _up_to_date(cache: Path, private: Collection[str]) -> Path:
    """Return the chroot's folder, built again if a library has been installed or removed."""
    roots = sorted(readable.python_paths())
    paths = readable.around(roots, private)
    installation = f"jail-{_digest(paths)}"
    state = _digest([sorted(os.listdir(root)) for root in roots if root.is_dir()])
    folder = cache / f"{installation}-{state}"
    if not (folder / "built").exists():
        for earlier in cache.glob(f"{installation}-*"):
            _remove_if_unused(earlier)
        _build(folder / "root", roots, paths)
        (folder / "built").touch()
    fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_SH)  # in use until this process ends
    return folder / "root"


def _remove_if_unused(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    with suppress(BlockingIOError):
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        shutil.rmtree(folder)
    os.close(descriptor)


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def _build(jail: Path, roots: list[Path], paths: list[Path]) -> None:
    def inside(path: str | Path) -> Path:
        return Path(f"{jail}{path}")

    files = [file for path in paths for file in _files(path)]
    extensions = [file for file in files if file.endswith(".so")]
    wanted = {*files, *_shared_libraries(extensions)}
    for folder in set(map(os.path.dirname, wanted)):
        inside(folder).mkdir(parents=True, exist_ok=True)
    for file in wanted:
        _link(file, f"{jail}{file}")
    for root in roots:
        if not inside(root).exists() and inside(root.resolve()).exists():
            inside(root).parent.mkdir(parents=True, exist_ok=True)
            inside(root).symlink_to(root.resolve())
    for name in ("/dev", "/tmp"):
        inside(name).mkdir(exist_ok=True)
    for device in _DEVICES:
        with suppress(OSError):
            os.mknod(inside(device), stat.S_IFCHR, os.stat(device).st_rdev)
            inside(device).chmod(0o666)
    # Only the libraries' folders can be listed, so that no worker finds another's scratch folder.
    listed = tuple(f"{inside(root.resolve())}/" for root in roots)
    for folder, _, _ in os.walk(jail):
        os.chmod(folder, 0o755 if f"{folder}/".startswith(listed) else 0o711)


def _files(path: Path) -> Iterator[str]:
    if path.is_file():
        yield str(path)
    for folder, _, names in os.walk(path):
        yield from filter(os.path.isfile, (os.path.join(folder, name) for name in names))


def _shared_libraries(extensions: list[str]) -> set[str]:
    """Find the libraries that extension modules need, under the names that the system looks for."""
    listing = subprocess.run(["ldd", *extensions], capture_output=True, text=True, check=False)
    return {os.path.normpath(path) for path in re.findall(r"=> (/.*) \(0x", listing.stdout)}


def _link(file: str, place: str) -> None:
    """Link a file that all may read and only its owner change. Copy any other."""
    if os.stat(file).st_mode & (stat.S_IROTH | stat.S_IWOTH) == stat.S_IROTH:
        with suppress(OSError):  # it is on another disk
            os.link(os.path.realpath(file) if os.path.islink(file) else file, place)
            return
    shutil.copy2(file, place)  # with its time, or Python would distrust its bytecode
    os.chmod(place, 0o755)
