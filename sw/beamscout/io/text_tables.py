"""Split a table of text into cells, however a spreadsheet or a logger saved it."""

import csv
from pathlib import Path

import numpy as np

from beamscout.errors import InputError

#: A line's number, and its cells.
Row = tuple[int, list[str]]


def read_rows(path: Path) -> list[Row]:
    """Return a file's rows. Comments, and rows that hold nothing, are left out."""
    try:
        return _split(path.read_text(encoding="utf-8-sig"))
    except (UnicodeError, csv.Error) as error:
        raise InputError(f"{path}: not CSV text in UTF-8; save it as that") from error


def _split(text: str) -> list[Row]:
    lines = text.splitlines()
    filled = [line for line in lines if line.strip(' \t,;|"') and not line.startswith("# ")]
    middle = filled[len(filled) // 2].strip() if filled else ""
    # A comma may be a decimal mark, so it separates only where nothing else does.
    delimiter = next((mark for mark in "\t;|," if mark in middle), " ")
    kept = ("" if line.startswith("# ") else line.strip(" ") for line in lines)
    reader = csv.reader(kept, delimiter=delimiter, skipinitialspace=True)
    rows = ((reader.line_num, [cell.strip() for cell in row]) for row in reader)
    return [(line, cells) for line, cells in rows if any(cells)]


def number(cell: str) -> float:
    """Return a cell's value, or NaN."""
    try:
        return float(cell)
    except ValueError:
        try:
            return float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
        except ValueError:
            return np.nan
