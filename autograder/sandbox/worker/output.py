"""Capturing what tested code prints."""

import io


class Output(io.TextIOBase):
    """Keeps the start of what is printed, and drops the rest as it arrives."""

    encoding = "utf-8"

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.text = ""

    def write(self, text: str) -> int:
        if len(self.text) < self.limit:
            self.text += text[: self.limit - len(self.text)]
        return len(text)

    @property
    def buffer(self) -> io.BufferedWriter:
        return open(1, "wb", closefd=False)

    def reconfigure(self, **settings: object) -> None:
        pass

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        pass
