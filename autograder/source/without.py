"""The entries that a `without` list may have. One that cannot be enforced is refused."""

import keyword
from collections.abc import Iterable

ANY_RNG_METHOD = "rng.*"
# The keyword or operator that bans each kind of node in Python's syntax tree.
SYNTAX = {
    **dict.fromkeys(("For", "AsyncFor", "comprehension"), "for"),
    **dict.fromkeys(("If", "IfExp"), "if"),
    **dict.fromkeys(("In", "NotIn"), "in"),
    **dict.fromkeys(("Yield", "YieldFrom"), "yield"),
    **{name: name.lower() for name in ("While", "Lambda", "Try", "Break", "Continue", "Global")},
    "Add": "+",
    "Sub": "-",
    "Mult": "*",
    "Div": "/",
    "FloorDiv": "//",
    "Mod": "%",
    "Pow": "**",
    "MatMult": "@",
}
# Everyday words for the same things. "comprehension" bans those alone, and no other `for`.
WORDS = {
    "loop": ("for", "while"),
    "loops": ("for", "while"),
    "comprehensions": ("comprehension",),
}
_SHORT_NAMES = {"np": "numpy", "pd": "pandas", "plt": "pyplot"}
_SHORT_NAMES |= {name: name.lower() for name in ("NumPy", "Numpy", "SciPy", "Pandas", "Matplotlib")}


def check_bans(entries: Iterable[str]) -> None:
    """Raise ValueError for an entry that is neither a name nor syntax that can be looked for."""
    for entry in entries:
        parts = entry.split(".")
        is_name = all(part.isidentifier() and not keyword.iskeyword(part) for part in parts)
        if not (is_name or entry == ANY_RNG_METHOD or entry in SYNTAX.values()):
            syntax = " ".join(dict.fromkeys(SYNTAX.values()))
            raise ValueError(
                f"The ban {entry!r} cannot be enforced. Give a name, such as sorted or "
                f"np.linalg.solve; or loops, comprehensions or recursion; or one of: {syntax}"
            )


def full_name(entry: str) -> str:
    """Write out the usual short name of a library: np.mean is numpy.mean."""
    first, dot, rest = entry.partition(".")
    return _SHORT_NAMES.get(first, first) + dot + rest
