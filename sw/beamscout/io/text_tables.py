"""Split a table of text into cells, however a spreadsheet or a logger saved it."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from beamscout.errors import InputError

#: A line's number, and its cells.
Row = tuple[int, list[str]]
#: A number within a heading.
NUMBER = re.compile(r"[-+\N{MINUS SIGN}]?\d+(?:[.,]\d+)?(?:e[-+]\d+)?")


def read_rows(path: Path) -> list[Row]:
    """Return a file's rows. Comments, and rows that hold nothing, are left out."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        rows = _split(path, text.splitlines())
    except UnicodeError as error:
        raise InputError(f"{path}: not CSV text in UTF-8; save it as that") from error
    except csv.Error as error:
        raise InputError(f"{path}: {error}; save it as CSV, with every quote closed") from error
    if rows and text[-1] != "\n" and rows[-1][1][-1] and _is_cut(rows):
        raise InputError(
            f"{path}: line {rows[-1][0]} ends in {rows[-1][1][-1]!r}, as if cut short; "
            "copy the file again, or end that line"
        )
    return rows


def _split(path: Path, lines: list[str]) -> list[Row]:
    kept = ["" if line.startswith("# ") else line.strip(" ") for line in lines]
    filled = [n for n, line in enumerate(kept) if line.strip(' \t,;|"')]
    if not filled:
        return []
    delimiter = _delimiter([kept[n] for n in filled[:: len(filled) // 20 + 1]])
    # NumPy writes a header as a comment.
    above = lines[filled[0] - 1].removeprefix("# ") if filled[0] else ""
    above = above.replace(", ", " ") if delimiter == " " else above
    if _heads(above, kept[filled[len(filled) // 2]], delimiter):
        kept[filled[0] - 1] = above
    reader = csv.reader(kept, delimiter=delimiter, skipinitialspace=True)
    rows, line = [], 1
    for cells in reader:
        if reader.line_num > line and any(
            count_numbers(cell.split(delimiter)) > 1 for cell in cells
        ):
            raise InputError(f"{path}: a quote on line {line} takes in the rows below; delete it")
        rows.append((reader.line_num, [cell.strip() for cell in cells]))
        line = reader.line_num + 1
    return [(line, cells) for line, cells in rows if any(cells)]


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def _delimiter(lines: list[str]) -> str:
    """Return the mark that sets most numbers apart. In a tie a comma is a decimal mark."""
    marks = [mark for mark in "\t;|, " if any(mark in line for line in lines)]
    return max(
        marks, key=lambda m: sum(count_numbers(_cells(line, m)) for line in lines), default=","
    )


def _heads(comment: str, row: str, delimiter: str) -> bool:
    """Whether a comment has a name for each of a row's cells. Words are names only if numbered."""
    names = _cells(comment, delimiter)
    if len(names) < 3 or len(names) != len(_cells(row, delimiter)) or count_numbers(names):
        return False
    alike = Counter(NUMBER.sub("#", name) for name in names)
    return delimiter != " " or 2 * max(alike.values()) > len(names)


def _is_cut(rows: list[Row]) -> bool:
    """Whether the last number has plainly fewer decimals than those before it."""
    *others, last = [cell for _, cells in rows[-50:] for cell in cells[len(cells) > 1 :]]
    counts = [_decimals(cell) for cell in others if not math.isnan(number(cell))]
    if len(counts) < 30:
        return False
    # A double that is written in full varies in length by a few digits.
    return _decimals(last) < min(counts) - 3 * (6 < min(counts) < max(counts))


def _decimals(cell: str) -> int:
    return len(re.sub(r"^[^.,]*[.,]?", "", cell))


def count_numbers(cells: Iterable[str]) -> int:
    """Return how many of the cells hold a number."""
    return sum(not math.isnan(number(cell)) for cell in cells)


def number(cell: str) -> float:
    """Return a cell's value, or NaN."""
    try:
        return float(cell)
    except ValueError:
        try:
            return float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
        except ValueError:
            return math.nan
