"""What `verify` has to say about a module."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Findings:
    complaints: list[str] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    # What an author should know, though nothing is wrong.
    remarks: list[str] = field(default_factory=list)
    # The mistakes that no visible test catches, each as `exercise.mistake`.
    hidden_only: list[str] = field(default_factory=list)
    # False if its tests read something that no key covers, so that a change would go unseen.
    is_reusable: bool = True
