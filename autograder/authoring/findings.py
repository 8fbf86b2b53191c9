"""What `verify` has to say about a module."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Findings:
    complaints: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    # What an author should know, though nothing is wrong.
    remarks: list[str] = field(default_factory=list)
