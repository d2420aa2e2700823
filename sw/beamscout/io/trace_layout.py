"""Find the beams' powers in a table of text, among its titles, headers and other columns."""

import re
from collections import Counter
from pathlib import Path

import numpy as np

from beamscout.arraytypes import Floats
from beamscout.errors import InputError
from beamscout.io.counters import labels_beams, refuse_counter, without_counters
from beamscout.io.text_tables import NUMBER, Row, count_numbers, number

#: Headings of a column that is no beam. One that is blank or unnamed is how pandas saves an index.
_NOT_A_BEAM = re.compile(
    r"|unnamed.*|(t|n|i|no|nr|id|idx|index|row|slot|sample|instant|frame|step|seconds|date.*|time.*)"
    r"([^a-z0-9].*)?"
)
#: Headings of a column that says which beam its row is of.
_NAMES_A_BEAM = re.compile(r"(beam|sector|angle|azimuth)[ _]?(id|idx|index|no|number|deg)?")
_SUMMARY = r"(mean|average|avg|median|max|min|std|sum|total)\b.*"
_MISSING = re.compile(r"#?n/?an?|null|none|err(or)?|#.*!|[-?.]+")
#: The heading of a column that has none.
_UNHEADED = "?"
_WIDE = "give a row for each instant and a column for each beam"


class NoTableError(InputError):
    """The text holds no row of numbers."""


def beam_powers(path: Path, rows: list[Row]) -> Floats:
    """Return (instants, beams), with the beams in the order of their headings' numbers."""
    header, rows = _split_header(path, rows)
    width = max(_width(cells) for cells in (header, *(cells for _, cells in rows)))
    grid = [(cells + [""] * width)[:width] for _, cells in rows]
    names = _names(path, header, grid)
    beams = _in_order(_beam_columns(path, names, grid), names)
    _check_rows(path, header, rows, labelled=0 not in beams)
    table = np.array([[number(row[n]) for n in beams] for row in grid])
    for row, column in np.argwhere(~np.isfinite(table))[:1]:
        cell = grid[row][beams[column]]
        raise InputError(
            f"{path}: line {rows[row][0]}, column {beams[column] + 1} is "
            f"{repr(cell[:20]) if cell else 'empty'}; give a power in dB, or delete the line"
        )
    if not (beams and re.search(r"\d|beam", names[beams[0]])):
        table = without_counters(path, table)
    elif number(names[min(beams)]) == 0:
        # MATLAB's [0 angles; time powers] has a 0 in its corner.
        refuse_counter(path, table[:, np.argsort(beams)], "first")
    _check_headings(path, [names[n] for n in beams[len(beams) - table.shape[1] :]])
    return table


def _width(cells: list[str]) -> int:
    return max((n + 1 for n, cell in enumerate(cells) if cell), default=0)


def _split_header(path: Path, rows: list[Row]) -> tuple[list[str], list[Row]]:
    """Return the header, which may be empty, and the rows of powers."""
    widest = max((sum(map(bool, cells)) for _, cells in rows), default=0)
    first = next((n for n, (_, cells) in enumerate(rows) if _is_data(cells, widest)), None)
    if first is None:
        raise NoTableError(f"{path}: no row of numbers; give powers in dB, a column for each beam")
    # Above the numbers, a header is about as wide as they are, and a title is not.
    wide = [n for n, (_, cells) in enumerate(rows[:first]) if 2 * sum(map(bool, cells)) > widest]
    header: list[str] = []
    if wide:
        # Under it, units repeat themselves, and an instant without powers still has its time.
        at = max((n for n in wide if not _repeats(rows[n][1])), default=wide[-1])
        header = rows[at][1]
        first = next((n for n in range(at + 1, first) if _has_digit(rows[n][1][0])), first)
    rows = rows[first:]
    while len(rows) > 1 and labels_beams(path, rows, headed=bool(header)):
        header, rows = header or rows[0][1], rows[1:]
    return header, rows


def _repeats(cells: list[str]) -> bool:
    counts = Counter(filter(None, cells)).values()
    return max(counts) >= max(2, sum(counts) / 2)


def _has_digit(cell: str) -> bool:
    return bool(re.search(r"\d", cell))


def _is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell.lower()))


def _holds_number(grid: list[list[str]], column: int) -> bool:
    return not all(np.isnan(number(row[column])) for row in grid)


def _check_rows(path: Path, header: list[str], rows: list[Row], labelled: bool) -> None:
    """Refuse a row of numbers that is no instant. ``labelled`` rows start with a time or a name."""
    *earlier, last = (cells[0] for _, cells in rows)
    timed = labelled and len(earlier) > 1 and all(map(_has_digit, earlier))
    if re.fullmatch(_SUMMARY, last.lower()) or (timed and not _has_digit(last)):
        raise InputError(f"{path}: line {rows[-1][0]} seems to sum up the others; delete it")
    for line, cells in rows:
        if cells == header:
            raise InputError(f"{path}: line {line} repeats the header; give each trace a file")


def _is_data(cells: list[str], widest: int) -> bool:
    """Whether a row is mostly numbers or marks for none, or holds nothing else however few."""
    numbers = count_numbers(cells)
    missing = sum(map(_is_missing, cells))
    return numbers + missing > widest / 2 or numbers == sum(map(bool, cells))


def _names(path: Path, header: list[str], grid: list[list[str]]) -> list[str]:
    """Return each column's heading, in lower case."""
    names, width = [name.lower().lstrip("#% ") for name in header], len(grid[0])
    if not header:
        return [_UNHEADED] * width
    if _width(header) == width - 1 == len(header):
        # R gives its column of row names no heading.
        labels = np.array([number(row[0]) for row in grid])
        if np.isnan(labels).all() or (np.all(labels % 1 == 0) and np.all(np.diff(labels) > 0)):
            return ["", *names]
    names = (names + [_UNHEADED] * width)[:width]
    for n, name in enumerate(names):
        # Only the columns that lead, as an index does, may have a blank heading.
        unheaded = name == _UNHEADED or (
            not name and not all(map(_NOT_A_BEAM.fullmatch, names[:n]))
        )
        if unheaded and _holds_number(grid, n):
            raise InputError(f"{path}: column {n + 1} has no heading; head it, or delete it")
    return names


def _beam_columns(path: Path, names: list[str], grid: list[list[str]]) -> list[int]:
    if all("beam" in row[0].lower() for row in grid):
        raise InputError(f"{path}: its rows are named as beams; {_WIDE}")
    for name in filter(_NAMES_A_BEAM.fullmatch, names):
        if names.count(name) == 1 and not any(map(NUMBER.search, names)):
            raise InputError(f"{path}: column {name!r} says that each row is one beam's; {_WIDE}")
    # Among beams A, B, C and so on, I, N and T are beams too.
    letters = [name for name in names if re.fullmatch("[a-z]", name)]
    lettered = {n for n in range(1, len(names)) if _follows(names[n - 1], names[n], letters)}
    beams = [
        n
        for n, name in enumerate(names)
        if any(row[n] for row in grid) or name not in ("", _UNHEADED)
        if n in lettered or not _NOT_A_BEAM.fullmatch(name)
        if not _is_text(name, n, grid)
    ]
    for n in range(min(beams, default=0), max(beams, default=0)):
        if names[n] and all(not row[n] or _is_missing(row[n]) for row in grid):
            raise InputError(f"{path}: column {n + 1} has no power; fill it in, or delete it")
    return beams


def _follows(before: str, name: str, letters: list[str]) -> bool:
    return before in letters and name in letters and ord(name) == ord(before) + 1


def _is_text(name: str, column: int, grid: list[list[str]]) -> bool:
    """Whether a column holds labels or remarks: it has no beam's heading, and no number."""
    labels = column == 0 and not all(_is_missing(row[0]) for row in grid)
    return (labels if name == _UNHEADED else not _has_digit(name)) and not _holds_number(
        grid, column
    )


def _form(name: str) -> str:
    """Return what the headings of a set of beams have in common."""
    return "letter #" if re.fullmatch("[a-z]", name) else NUMBER.sub("#", name)


def _in_order(beams: list[int], names: list[str]) -> list[int]:
    """Sort columns whose headings differ only in a number."""
    if len({_form(names[n]) for n in beams}) != 1:
        return beams
    numbers = zip(*(NUMBER.findall(names[n]) for n in beams), strict=False)
    varying = [found for found in numbers if len(set(found)) > 1]
    if len(varying) != 1:
        return beams
    values = np.array([*map(number, varying[0])])
    # In beam-0, beam-1 and so on, the hyphen is no sign.
    if all(re.search(r"[a-z]-\d", names[n]) for n in beams):
        values = np.abs(values)
    # Bearings such as 350, 0 and 10 lie either side of north.
    if values.min() >= 0 and values.max() <= 360 and np.diff(np.sort(values)).max() >= 180:
        values = (values + 180) % 360
    return [beams[n] for n in np.argsort(values, kind="stable")]


def _check_headings(path: Path, names: list[str]) -> None:
    """Refuse a column whose heading is unlike those that most columns have."""
    forms = [_form(name) for name in names]
    for usual, count in Counter(forms).most_common(1):
        odd = [name for name, form in zip(names, forms, strict=True) if form != usual]
        if odd and 2 * count > len(names):
            raise InputError(
                f"{path}: column {odd[0][:20]!r} is not headed as the beams are; "
                "delete it, or head it like them"
            )
