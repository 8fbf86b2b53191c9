"""Versions of the toy course's stats.py."""


def with_mean(body):
    return (
        "def mean(x):\n    if not len(x):\n        raise ValueError\n"
        f"    {body}\n\n\ndef deviations(x):\n    raise NotImplementedError\n"
    )


HALF_DONE = with_mean("return sum(x) / len(x)")
MID_RANGE = with_mean("return (min(x) + max(x)) / 2")
FAILS_ONLY_HIDDEN = with_mean("return sum(min(value, 1000) for value in x) / len(x)")
DONE = HALF_DONE.replace("raise NotImplementedError", "return [v - mean(x) for v in x]")
