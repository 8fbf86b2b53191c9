"""A worker's scratch folder, and the copy of the public data that it links to."""

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

DATA = "data"


def copy_data(data: str | None, parent: str | None = None) -> str | None:
    """Copy the course's data/ to a new folder in `parent`, so that no worker touches the course."""
    if not data or not os.path.isdir(data):
        return None
    public, course = Path(data).resolve(), Path(data).parent.resolve()

    def is_private(path: Path) -> bool:
        """Whether a path is a broken link, or a link to a private part of the course."""
        target = path.resolve()
        in_course = target.is_relative_to(course) or course.is_relative_to(target)
        return not target.exists() or (in_course and not target.is_relative_to(course / DATA))

    if is_private(public):
        return None
    copy = tempfile.mkdtemp(prefix="autograder-data-", dir=parent)
    for folder, subfolders, files in os.walk(public, followlinks=True):
        loops = os.path.realpath(folder) in map(os.path.realpath, Path(folder).parents)
        subfolders[:] = [n for n in subfolders if not (loops or is_private(Path(folder, n)))]
        place = Path(copy, os.path.relpath(folder, public))
        place.mkdir(exist_ok=True)
        place.chmod(0o755)
        for name in files:
            if not is_private(source := Path(folder, name)):
                shutil.copyfile(source, place / name).chmod(0o644)
    return copy


def create(data_copy: str | None, parent: str | None = None) -> str:
    """Make a scratch folder beside the copy of the data."""
    folder = tempfile.mkdtemp(prefix="autograder-", dir=parent)
    if data_copy and os.name == "nt":  # where links need a privilege
        shutil.copytree(data_copy, Path(folder, DATA))
    elif data_copy:
        # Relative, so that it also holds inside a chroot.
        Path(folder, DATA).symlink_to(Path(os.pardir, Path(data_copy).name))
    return folder


def exceeds(folder: str, max_bytes: float, max_entries: int) -> bool:
    """Whether a scratch folder holds too much, or is nested too deeply to be measured."""
    size = count = 0
    pending = [folder]
    while pending:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    count += 1
                    if not entry.is_dir(follow_symlinks=False):
                        with suppress(FileNotFoundError):
                            size += entry.stat(follow_symlinks=False).st_size
                    elif os.name != "nt" or entry.path != os.path.join(folder, DATA):
                        pending.append(entry.path)
                    if size > max_bytes or count > max_entries:
                        return True
        except (FileNotFoundError, NotADirectoryError):
            pass  # the worker has just removed it
        except OSError:
            return True
    return False


def remove(folder: str | None) -> None:
    """Remove a folder however deep it is, which `shutil.rmtree` cannot: subfolders move up."""
    if folder is None:
        return
    pending = [folder]
    while pending:
        with suppress(OSError):
            for entry in list(os.scandir(current := pending.pop())):
                if entry.is_dir(follow_symlinks=False):
                    pending.append(os.path.join(folder, os.urandom(16).hex()))
                    os.rename(entry.path, pending[-1])
                else:
                    os.unlink(entry.path)
            if current != folder:
                os.rmdir(current)
    with suppress(OSError):
        os.rmdir(folder)
