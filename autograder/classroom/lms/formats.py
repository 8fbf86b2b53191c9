"""The headings and numbers of Canvas's gradebook and Moodle's grading worksheet."""

import re

CANVAS_COLUMNS = (
    "Student",
    "LastName",
    "FirstName",
    "ID",
    "SIS User ID",
    "SIS Login ID",
    "Integration ID",
    "Root Account",
    "Section",
)
GRADED_AT = "Last modified (grade)"
MOODLE_COLUMNS = ("Identifier", "Status", "Grade", "Maximum grade", "Feedback comments", GRADED_AT)


def canvas_number(text: str) -> float | None:
    """Read a number with two decimals, so that "1,000.00" and "1.000,00" are both a thousand."""
    found = re.fullmatch(r"(\d[\d.,\s]*?)(?:[.,](\d\d?))?", text.strip())
    return float(re.sub(r"\D", "", found[1]) + "." + (found[2] or "0")) if found else None


def moodle_number(text: str) -> float | None:
    """Read a number with no thousands separator, so that "100.000" is a hundred."""
    if re.fullmatch(r"[1-9],000", text.strip()):
        return None  # a spreadsheet's thousand, or a comma for the point
    if re.fullmatch(r"\d+[.,]\d+", text.strip()):
        return float(text.replace(",", "."))
    return canvas_number(text)


def canvas_columns(title: str, headings: list[str]) -> list[str]:
    """Return the assignments' headings, each "Title (id)", that have this title or are it."""

    def plain(text: str) -> str:
        return " ".join(text.split()).casefold()

    titled = re.compile(rf"{re.escape(plain(title))}( \(\d+\))?")
    return [h for h in assignment_columns(headings) if titled.fullmatch(plain(h))]


def assignment_columns(headings: list[str]) -> list[str]:
    return [heading for heading in headings if re.search(r" \(\d+\)$", heading)]
