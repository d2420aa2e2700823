"""Fill a folder with traced streets. Run again, it carries on from where it stopped."""

from pathlib import Path
from typing import Any

import numpy as np

from beamscout.errors import BackendError, InputError, check_choice
from beamscout.folders import prepare_folder
from beamscout.runs import Progress, silent
from beamscout.v2i.files import path_arrays, read_archive, write_archive
from beamscout.v2i.street import LAYOUTS, draw_street, line_of_sight

#: An interruption loses at most this many streets.
STREETS_A_FILE = 20
MOST_STREETS = 1_000_000


def trace(
    folder: str | Path,
    streets: int,
    layout: str = "canyon",
    seed: int = 0,
    progress: Progress = silent,
) -> int:
    """See that ``folder`` holds at least ``streets`` streets, and return how many are new.

    A street depends only on the layout, the seed and its own number.
    """
    check_choice("layout", layout, LAYOUTS)
    if not 1 <= streets <= MOST_STREETS:
        raise InputError(f"streets is {streets}; ask for 1 to {MOST_STREETS:,}")
    folder = Path(folder)
    prepare_folder(folder)
    held = {path: _count(path, layout, seed) for path in folder.glob("streets*.npz")}
    tracer, added = None, 0
    for first in range(0, streets, STREETS_A_FILE):
        path = folder / f"streets-{first:06d}.npz"
        numbers = range(first, min(first + STREETS_A_FILE, streets))
        if held.get(path, 0) >= len(numbers):
            continue
        tracer = tracer or _tracer()
        sight, traced = [], []
        for number in numbers:
            rng = np.random.default_rng([seed, number])
            street = draw_street(LAYOUTS[layout], rng)
            sight.append(line_of_sight(street))
            traced.append(tracer.trace(street, rng))
            progress(number + 1, streets)
        arrays: dict[str, Any] = {"layout": layout, "seed": str(seed), "line_of_sight": sight}
        for band in traced[0]:
            arrays |= path_arrays(band, [bands[band] for bands in traced])
        write_archive(path, arrays)
        added += len(numbers) - held.get(path, 0)
    return added


def _count(path: Path, layout: str, seed: int) -> int:
    arrays = read_archive(path)
    found = str(arrays.get("layout")), str(arrays.get("seed"))
    if found != (layout, str(seed)):
        raise InputError(
            f"{path}: its layout is {found[0]} and its seed {found[1]}; "
            "give those to carry on, or choose another folder"
        )
    return len(arrays["line_of_sight"])


def _tracer() -> Any:
    try:
        from beamscout.v2i.tracer import Tracer

        return Tracer()
    except ImportError as error:
        raise BackendError(
            f"tracing needs Sionna RT and LLVM 19 ({error}); run pip install 'beamscout[trace]' "
            "and set DRJIT_LIBLLVM_PATH to that libLLVM"
        ) from error
