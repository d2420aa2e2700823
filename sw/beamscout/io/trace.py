"""Read measured beam powers: a table in dB, with a row an instant and a column a beam."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from beamscout.arraytypes import Floats
from beamscout.errors import InputError, printable
from beamscout.io.counters import without_counters
from beamscout.io.text_tables import read_rows
from beamscout.io.trace_layout import NoTableError, beam_powers

MAX_BYTES = 100_000_000

#: A folder's files of these kinds are traces. Those of the second kinds may also be notes.
_TABLES, _TEXTS = (".csv", ".tsv", ".npy"), (".txt", ".dat")
#: Hidden files, and ``replay``'s own results.
_NOT_A_TRACE = re.compile(r"\..*|replay(-\d+)?\.traces\.csv")


def read_traces(paths: Iterable[str | Path]) -> dict[str, Floats]:
    """Return the trace in each file by its path. A folder stands for the tables in it."""
    traces: dict[Path, Floats] = {}
    for path in map(Path, paths):
        traces |= _read_folder(path) if path.is_dir() else {path: read_trace(path)}
    return {printable(path): table for path, table in traces.items()}


def _read_folder(folder: Path) -> dict[Path, Floats]:
    traces = {}
    for path in sorted(folder.glob("*")):
        if path.suffix.lower() in _TABLES + _TEXTS and not _NOT_A_TRACE.fullmatch(path.name):
            try:
                traces[path] = read_trace(path)
            except NoTableError:
                if path.suffix.lower() in _TABLES:
                    raise
    if not traces:
        raise InputError(f"{folder}: no table here; give {', '.join(_TABLES + _TEXTS)} files")
    return traces


def read_trace(source: str | Path) -> Floats:
    """Return the (instants, beams) table in a file of text or NPY."""
    path = Path(source)
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: over {MAX_BYTES:,} bytes; split it into several traces")
        is_array = path.suffix.lower() == ".npy"
        table = _read_npy(path) if is_array else beam_powers(path, read_rows(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; give a CSV or NPY file") from error
    if table.size and 0 <= table.min() < table.max() <= 1:
        raise InputError(f"{path}: all its values lie in 0 to 1, as linear powers do; give dB")
    return table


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
    return without_counters(path, np.array(table, float))
