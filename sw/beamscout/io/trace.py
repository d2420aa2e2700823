"""Read measured beam powers: a table in dB, with a row an instant and a column a beam."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from beamscout.arraytypes import Floats
from beamscout.errors import InputError
from beamscout.io.text_tables import Row, number, read_rows

MAX_BYTES = 100_000_000

#: Headings of a column that is no beam. One that is blank or unnamed is how pandas saves an index.
_NOT_A_BEAM = re.compile(
    r"|unnamed.*|(t|n|i|no|nr|id|idx|index|row|slot|sample|instant|frame|step|seconds|date.*|time.*)"
    r"([^a-z0-9].*)?"
)


def read_traces(paths: Iterable[str | Path]) -> dict[str, Floats]:
    """Return the trace in each file by its path. A folder stands for its CSV and NPY files."""
    files: list[Path] = []
    for path in map(Path, paths):
        inside = sorted(p for p in path.glob("*") if p.suffix.lower() in (".csv", ".tsv", ".npy"))
        files += inside or [path]
    return {str(file): read_trace(file) for file in files}


def read_trace(source: str | Path) -> Floats:
    """Return the (instants, beams) table in a CSV or NPY file."""
    path = Path(source)
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: over {MAX_BYTES:,} bytes; split it into several traces")
        if path.suffix.lower() == ".npy":
            return _read_npy(path)
        rows = read_rows(path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; give a CSV or NPY file") from error
    return _table(path, rows)


def _read_npy(path: Path) -> Floats:
    try:
        table = np.lib.format.open_memmap(path, mode="r")
    except ValueError as error:
        raise InputError(f"{path}: not a whole NPY array; write it with numpy.save") from error
    if table.dtype.kind not in "fiu" or table.ndim != 2:
        raise InputError(
            f"{path}: holds {table.dtype} of shape {table.shape}; give real powers in dB, "
            "a row for each instant and a column for each beam"
        )
    return _without_counter(path, np.array(table, float))


def _table(path: Path, rows: list[Row]) -> Floats:
    """Set titles, the header and label columns aside, and convert the rest."""
    widest = max((sum(map(bool, cells)) for _, cells in rows), default=0)
    first = next((n for n, (_, cells) in enumerate(rows) if _is_data(cells, widest)), None)
    if first is None:
        raise InputError(f"{path}: no row of numbers; give powers in dB, a column for each beam")
    # Above the numbers, a header is about as wide as they are, and a title is not.
    above = [cells for _, cells in rows[:first] if 2 * sum(map(bool, cells)) > widest]
    header, rows = above[-1] if above else [], rows[first:]
    if not header and len(rows) > 1 and _counts_beams(rows[0][1], rows[1][1]):
        header, rows = rows[0][1], rows[1:]
    width = max(
        max(n + 1 for n, cell in enumerate(cells) if cell)
        for cells in (header or ["?"], *(c for _, c in rows))
    )
    grid = [(cells + [""] * width)[:width] for _, cells in rows]
    names = (header + ["?"] * width)[:width]
    beams = [
        n
        for n, name in enumerate(names)
        if any(row[n] for row in grid) or name not in ("", "?")
        if not _NOT_A_BEAM.fullmatch(name.lower()) and not _is_remark(name, (r[n] for r in grid))
    ]
    numbered = [re.fullmatch(r"(\D*[^-.,\d])(\d+)", names[n]) for n in beams]
    if all(numbered) and len({match[1] for match in numbered if match}) == 1:
        beams.sort(key=lambda n: int(re.sub(r"\D", "", names[n])))
    table = np.array([[number(row[n]) for n in beams] for row in grid])
    if not header and beams and np.isnan(table[:, 0]).all():
        table, beams = table[:, 1:], beams[1:]
    for row, column in np.argwhere(~np.isfinite(table))[:1]:
        cell = grid[row][beams[column]]
        raise InputError(
            f"{path}: line {rows[row][0]}, column {beams[column] + 1} is "
            f"{repr(cell[:20]) if cell else 'empty'}; give a power in dB, or delete the line"
        )
    named = beams and re.search(r"\d|beam", names[beams[0]].lower())
    table = table if named else _without_counter(path, table)
    _check_headings(path, [names[n] for n in beams[len(beams) - table.shape[1] :]])
    return table


def _is_remark(name: str, cells: Iterable[str]) -> bool:
    """Whether a column's heading has no beam's number, and no number stands beneath it."""
    return not re.search(r"[\d?]", name) and all(np.isnan(number(cell)) for cell in cells)


def _is_data(cells: list[str], widest: int) -> bool:
    """Whether a row is mostly numbers, or holds nothing else however few they are."""
    numbers, filled = sum(not np.isnan(number(cell)) for cell in cells), sum(map(bool, cells))
    return numbers > widest / 2 or numbers == filled


def _counts_beams(cells: list[str], below: list[str]) -> bool:
    """Whether a row of numbers holds beams' numbers or angles.

    Those rise in even steps, or else run one way and stray far from the powers ``below``.
    """
    values, powers = (np.array([number(cell) for cell in row]) for row in (cells, below))
    labelled = int(np.isnan(values[0]))
    values, powers = values[labelled:], powers[labelled:]
    steps = np.diff(values)
    if len(steps) > 1 and steps[0] > 0 and np.allclose(steps, steps[0], rtol=0.02):
        return True
    one_way = len(steps) > 3 and len(powers) == len(values) and np.all(steps * steps[0] > 0)
    return bool(one_way and np.abs(values - powers).max() > np.ptp(powers))


def _check_headings(path: Path, names: list[str]) -> None:
    """Refuse a column whose heading is unlike the numbered ones that most columns have."""
    forms = [re.sub(r"[-+\N{MINUS SIGN}]?\d+([.,]\d+)?", "#", name.lower()) for name in names]
    for usual, count in Counter(forms).most_common(1):
        odd = [name for name, form in zip(names, forms, strict=True) if form not in (usual, "?")]
        if odd and "#" in usual and 2 * count > len(names):
            raise InputError(
                f"{path}: column {odd[0][:20]!r} is not headed as the beams are; "
                "delete it, or head it like them"
            )


def _without_counter(path: Path, table: Floats) -> Floats:
    """Drop leading columns that count the rows or the time, and refuse one that only may."""
    while min(table.shape) > 2 and (steps := np.diff(table[:, 0])).min() > 0:
        apart = np.abs(table[:, 0] - table[:, 1]).max() > 2 * np.ptp(table[:, 1:])
        even = np.allclose(steps, steps[0], rtol=1e-3)
        if (even and table[0, 0] in (0, 1, steps[0])) or apart:
            table = table[:, 1:]
        elif table[0, 0] >= 0 and len(table) > 7:
            raise InputError(
                f"{path}: the first column only ever rises, so it may be a time and not a beam; "
                "delete it or head it 'time', or else head it 'beam_0'"
            )
        else:
            break
    return table
