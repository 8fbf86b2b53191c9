"""A student's PDF as pictures of its pages, which can hold no script and no link."""

import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

MAX_PAGES = 30
_SECONDS, _PIXELS = 60, 2000


def pages(pdf: Path) -> list[str]:
    """Return the names of the pictures, which are kept beside the file; none if it is damaged."""
    if pdf.is_file() and not pdf.with_name(f"{pdf.stem}-001.jpg").exists():
        with tempfile.TemporaryDirectory(dir=pdf.parent) as drafts:
            # In a process of its own, so that no file can crash or stall the app.
            command = [sys.executable, "-P", __file__, str(pdf), drafts]
            with suppress(subprocess.SubprocessError):
                subprocess.run(command, capture_output=True, timeout=_SECONDS, check=True)
                for page in sorted(Path(drafts).iterdir(), reverse=True):
                    page.replace(pdf.with_name(page.name))
    return sorted(page.name for page in pdf.parent.glob(f"{pdf.stem}-*.jpg"))


def _draw(pdf: Path, folder: Path) -> None:
    from pypdfium2 import PdfDocument

    document = PdfDocument(pdf)
    document.init_forms()  # or what was typed into a form would be left out
    for number, page in zip(range(1, MAX_PAGES + 1), document):
        picture = page.render(scale=_PIXELS / max(page.get_size())).to_pil()
        picture.convert("RGB").save(folder / f"{pdf.stem}-{number:03}.jpg", quality=85)


if __name__ == "__main__":
    _draw(*map(Path, sys.argv[1:]))
