"""Split a table of text into cells, however a spreadsheet or a logger saved it."""

import csv
import re
from pathlib import Path

import numpy as np

from beamscout.errors import InputError

#: A line's number, and its cells.
Row = tuple[int, list[str]]


def read_rows(path: Path) -> list[Row]:
    """Return a file's rows. Comments, and rows that hold nothing, are left out."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        rows = _split(text.splitlines())
    except (UnicodeError, csv.Error) as error:
        raise InputError(f"{path}: not CSV text in UTF-8; save it as that") from error
    if rows and text[-1] != "\n" and rows[-1][1][-1] and _is_cut(rows):
        raise InputError(
            f"{path}: line {rows[-1][0]} ends in {rows[-1][1][-1]!r}, as if cut short; "
            "copy the file again, or end that line"
        )
    return rows


def _split(lines: list[str]) -> list[Row]:
    filled = [
        n for n, line in enumerate(lines) if line.strip(' \t,;|"') and not line.startswith("# ")
    ]
    if not filled:
        return []
    middle = lines[filled[len(filled) // 2]].strip()
    delimiter = _delimiter(middle)
    kept = ["" if line.startswith("# ") else line.strip(" ") for line in lines]
    # NumPy writes a header as a comment. One in words has too many spaces to tell.
    above = lines[filled[0] - 1].removeprefix("# ") if filled[0] else ""
    named = all(np.isnan(number(cell)) for cell in above.split(delimiter))
    if named and delimiter != " " and above.count(delimiter) == middle.count(delimiter) > 1:
        kept[filled[0] - 1] = above
    reader = csv.reader(kept, delimiter=delimiter, skipinitialspace=True)
    rows = ((reader.line_num, [cell.strip() for cell in row]) for row in reader)
    return [(line, cells) for line, cells in rows if any(cells)]


def _delimiter(line: str) -> str:
    """A comma may be a decimal mark, so it separates only where nothing else does."""
    spaced = re.fullmatch(r"[^\s,]+(,\d[^\s,]*)?( +[^\s,]+(,\d[^\s,]*)?){2,}", line)
    return next((mark for mark in ("\t;|" if spaced else "\t;|,") if mark in line), " ")


def _is_cut(rows: list[Row]) -> bool:
    """Whether the last number has plainly fewer decimals than those before it."""
    *others, last = [cell for _, cells in rows[-50:] for cell in cells[len(cells) > 1 :]]
    counts = [_decimals(cell) for cell in others if not np.isnan(number(cell))]
    if len(counts) < 30:
        return False
    # A double that is written in full varies in length by a few digits.
    return _decimals(last) < min(counts) - 3 * (6 < min(counts) < max(counts))


def _decimals(cell: str) -> int:
    return len(re.sub(r"^[^.,]*[.,]?", "", cell))


def number(cell: str) -> float:
    """Return a cell's value, or NaN."""
    try:
        return float(cell)
    except ValueError:
        try:
            return float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
        except ValueError:
            return np.nan
