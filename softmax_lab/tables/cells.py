"""Single cells: numbers under either decimal mark, and names."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np

from softmax_core.model import Matrix
from softmax_lab.text import Refusal

# "None" is not among these: it is a usual name for a class.
MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "?", "<na>", "\\n"})

_SIGNS = str.maketrans({"−": "-", "–": "-", "’": " ", "'": " "})
_CURRENCY = re.compile(r"^([+-]?)[$€£¥] ?| ?[$€£¥元]$")
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(?=\{mark}?\d)(\d*|[1-9]\d{{0,2}}(?:[ {other}]\d{{2,3}})*[ {other}]\d{{3}})"
        rf"(\{mark}\d*)?([eE][+-]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_WHOLE_WITH_ZEROS = re.compile(r"(-?\d+)[.,]0+")


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def number(cell: str, mark: str) -> float:
    """The cell's value with this decimal mark, or NaN. It may have thousands marks, $ or %."""
    bare = cell.strip()
    if not (found := _NUMBER[mark].fullmatch(bare)):
        bare = unicodedata.normalize("NFKC", bare).translate(_SIGNS).strip()
        if bare.startswith("(") and bare.endswith(")"):  # an accountant's minus
            bare = "-" + bare[1:-1]
        elif bare.endswith("-"):
            bare = "-" + bare[:-1]
        bare = _CURRENCY.sub(r"\1", bare)
        if bare.endswith("%"):
            bare = bare[:-1].rstrip() + "e-2"
        if not (found := _NUMBER[mark].fullmatch(bare)):
            return math.nan
    if not found[1].isdigit():
        bare = bare.replace(" ", "").replace("," if mark == "." else ".", "")
    return float(bare.replace(",", "."))


def is_number(cell: str) -> bool:
    return not (math.isnan(number(cell, ".")) and math.isnan(number(cell, ",")))


def numbers(cells: Sequence[str], mark: str) -> Matrix:
    """A whole column. Most cells are plain, and only the others pay for the patterns."""
    other = "," if mark == "." else "."

    def quickly(cell: str) -> float:
        if other not in cell and "_" not in cell:
            try:
                return float(cell.replace(",", "."))
            except ValueError:
                pass
        return number(cell, mark)

    return np.fromiter(map(quickly, cells), float, len(cells))


def marks_shown(cells: Iterable[str]) -> dict[str, str]:
    """For each decimal mark, a cell that can be read with no other; under "?", one that differs."""
    examples: dict[str, str] = {}
    # Only the pattern of digits matters, and a long column has few patterns.
    digits = str.maketrans("23456789", "1" * 8)
    for cell in {cell.translate(digits): cell for cell in cells}.values():
        point, comma = number(cell, "."), number(cell, ",")
        if math.isnan(point) != math.isnan(comma):
            examples.setdefault("," if math.isnan(point) else ".", cell.strip())
        elif point != comma and not math.isnan(point):
            examples.setdefault("?", cell.strip())
    return examples


def decimal_mark(chosen: Iterable[str], others: Iterable[str], separator: str | None) -> str:
    """The mark that the chosen columns use. Other columns can settle a case like 1,234."""
    shown = marks_shown(chosen)
    if "." in shown and "," in shown:
        raise Refusal("data.mixed_marks", point=shown["."], comma=shown[","])
    doubtful = shown.pop("?", None)
    if shown or doubtful is None:
        return next(iter(shown), ".")
    if len(elsewhere := marks_shown(others).keys() - {"?"}) == 1:
        return elsewhere.pop()
    # Semicolons are what spreadsheets write where the comma is the decimal mark.
    usual = "," if separator == ";" else "."
    if usual not in doubtful:
        raise Refusal("data.ambiguous_mark", value=doubtful)
    return usual


def _would_change(name: str) -> bool:
    """Whether a spreadsheet would run this name as a formula, or `name_in` would alter it."""
    formula = name[:1] in "=+-@\t\r" and not re.fullmatch(r"-\d+(\.\d+)?", name)
    altered = is_missing(name) or _WHOLE_WITH_ZEROS.fullmatch(name) or name != name.strip()
    return bool(formula or altered or (name[:1] == "'" and _would_change(name[1:])))


def as_cell(name: str) -> str:
    """A name for a CSV file. A leading apostrophe is how spreadsheets mark plain text."""
    return f"'{name}" if _would_change(name) else name


def name_in(cell: str) -> str:
    """The inverse of `as_cell`. It also reads 1.0 as 1, since one gap makes a column of floats."""
    if cell[:1] == "'" and cell[1:] and _would_change(cell[1:]):
        return cell[1:]
    name = unicodedata.normalize("NFC", cell.strip())
    return whole[1] if (whole := _WHOLE_WITH_ZEROS.fullmatch(name)) else name
