"""Tell powers from numbers that count rows, time or beams, where no heading does."""

from pathlib import Path

import numpy as np

from beamscout.arraytypes import Floats
from beamscout.errors import InputError
from beamscout.io.text_tables import Row, number

#: Neighbouring beams are never this far apart while one of them only rises.
_APART_DB = 30.0


def without_counters(path: Path, table: Floats) -> Floats:
    """Drop leading columns that plainly count, and refuse an outer one that only may."""
    while min(table.shape) > 2 and _plainly_counts(table):
        table = table[:, 1:]
    refuse_counter(path, table, "first")
    refuse_counter(path, table[:, ::-1], "last")
    return table


def refuse_counter(path: Path, table: Floats, end: str) -> None:
    """Refuse a leading column that moves as a clock does, unless its neighbour does too."""
    if len(table) < 8 or table.shape[1] < 3 or not np.isfinite(table).all():
        return
    if table[:, 0].min() >= 0 and _ticks(table) and not _ticks(table[:, 1:]):
        raise InputError(
            f"{path}: the {end} column moves as a clock does, so it may be a time and not a beam; "
            "delete it or head it 'time', or else head the columns beam_0, beam_1, ..."
        )


def _plainly_counts(table: Floats) -> bool:
    """Whether the first column rises, either evenly from the start or far from all the others."""
    column, steps = table[:, 0], np.diff(table[:, 0])
    apart = np.abs(column - table[:, 1]).max() > max(2 * np.ptp(table[:, 1:]), _APART_DB)
    even = np.allclose(steps, steps[0], rtol=1e-3) and column[0] in (0, 1, steps[0])
    return bool(column[0] >= 0 and steps.min() > 0 and (even or apart))


def _ticks(table: Floats) -> bool:
    """Whether the first column keeps one step, or runs one way: steadily, or outside the others."""
    column, others = table[:, 0], table[:, 1:]
    moves = np.diff(column)
    moves = moves[moves != 0]
    if not len(moves):
        return False
    outside = np.mean((column < others.min()) | (column > others.max())) > 0.5
    steady = len(moves) > 4 and abs(np.corrcoef(column, np.arange(len(column)))[0, 1]) > 0.98
    wraps = len(moves) > 0.9 * len(column) and np.isclose(moves, np.median(moves)).mean() > 0.8
    return bool(wraps or (np.all(moves * moves[0] > 0) and (outside or steady)))


def labels_beams(path: Path, rows: list[Row], headed: bool) -> bool:
    """Whether the first row holds the beams' numbers or angles, with or without its first cell.

    ``headed`` says that a header stands above it. A row that only may hold them is refused.
    """
    width = len(rows[0][1])
    top = np.array([[number(c) for c in (row + [""] * width)[:width]] for _, row in rows[:20]])
    top = top[:, np.isfinite(top[:2]).all(axis=0)]
    if top.shape[1] < 3:
        return not headed and [*filter(None, rows[0][1])] in (["0", "1"], ["1", "2"])
    doubtful = False
    for part in (top, top[:, 1:]) if top.shape[1] > 4 else (top,):
        values, powers = part[0], part[1:][np.isfinite(part[1:])]
        steps, ordered = np.diff(values), np.sort(values)
        if not np.diff(ordered).all():
            continue
        span, below = np.ptp(values), np.ptp(powers)
        wider = len(top) > 4 and len(values) > 4 and span > 2 * below
        apart = max(values.min() - powers.max(), powers.min() - values.max()) > max(span, below)
        one_way, even = np.all(steps * steps[0] > 0), _even(ordered)
        numbered = even and ordered[0] in (0, 1) and span == len(values) - 1
        centred = np.allclose(ordered, -ordered[::-1], atol=span / 200)
        centred = centred or (even and 0 in values and abs(ordered.mean()) < span / len(steps))
        if ((numbered or centred) and (one_way or even)) or (even and one_way and (wider or apart)):
            return True
        doubtful |= not headed and (wider or (even and steps.min() > 0))
    if doubtful:
        raise InputError(
            f"{path}: line {rows[0][0]} may hold angles and not powers; "
            "add a header beam_0, beam_1, ... and delete that line if it is angles"
        )
    return False


def _even(rising: Floats) -> bool:
    """Whether values rise in one step, but for rounding."""
    line = np.linspace(rising[0], rising[-1], len(rising))
    tolerance = 0.1 if len(rising) > 7 else 0.005
    return bool(np.abs(rising - line).max() <= tolerance * (line[1] - line[0]))
