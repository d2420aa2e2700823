"""Turn stored numbers into a sweep's complex samples, in the order (beams, pulses, 1024)."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from beamscout.arraytypes import Complexes
from beamscout.errors import InputError
from beamscout.kernels.spec import SAMPLES_PER_PULSE

#: The largest sweep is 268 MB in the widest sample type.
MAX_BYTES = 300_000_000

AXES = ("beam", "pulse", "sample")


def check_size(path: Path, size: int) -> None:
    """Refuse a file, or what it would unpack to, before it is read."""
    if size > MAX_BYTES:
        raise InputError(f"{path}: over {MAX_BYTES:,} bytes; cut the recording to one sweep")


def from_parts(iq: np.ndarray) -> Complexes:
    """Return (..., 2) I and Q of any type as (...) complex values that hold them exactly."""
    parts = np.ascontiguousarray(iq, np.result_type(iq.dtype, np.float32))
    if iq.dtype.kind == "u":
        parts -= 2.0 ** (8 * iq.itemsize - 1)
    return parts.view(np.result_type(parts.dtype, np.complex64))[..., 0]


def arrange(
    array: np.ndarray, beams: int, pulses: int | None, axes: Sequence[str] | None, source: str
) -> Complexes:
    """Return the sweep in ``array``, telling its axes apart by their lengths.

    Args:
        array: complex, or real with an axis for I and Q. With fewer than three other axes, its
            pulses run beam by beam.
        axes: the order of ``AXES`` in it, if known.
    """
    shape = f"{source}: shape is {array.shape}"
    values = _complex(array, beams, source).squeeze()
    if values.ndim == 3:
        values = values.transpose(_order(values.shape, beams, axes, shape))
    elif axes and beams > 1:
        raise InputError(f"{shape}, but --axes names three axes; leave it out")
    elif values.ndim == 2 and SAMPLES_PER_PULSE in values.shape:
        if values.shape[0] == values.shape[1]:
            raise InputError(f"{shape}, so rows or columns may be pulses; save it with three axes")
        values = values if values.shape[1] == SAMPLES_PER_PULSE else values.T
    elif values.ndim == 2 and beams in values.shape:
        values = values if len(values) == beams else values.T
    elif values.ndim != 1:
        raise InputError(f"{shape}; give one sweep of ({beams} beams, pulses, {SAMPLES_PER_PULSE})")
    wanted = (beams, pulses or values.size // (beams * SAMPLES_PER_PULSE), SAMPLES_PER_PULSE)
    if values.size != math.prod(wanted) or not values.size:
        raise InputError(
            f"{source}: {values.size:,} samples are not {beams} beams of {pulses or 'whole'} "
            f"pulses of {SAMPLES_PER_PULSE}; mend the beams or pulses, or give one whole sweep"
        )
    return np.ascontiguousarray(values).reshape(wanted)


def _complex(array: np.ndarray, beams: int, source: str) -> Complexes:
    names = {name.lower(): name for name in array.dtype.names or ()}
    for real, imaginary in (("real", "imag"), ("re", "im"), ("i", "q"), ("r", "i")):
        if set(names) == {real, imaginary}:
            return from_parts(np.stack([array[names[real]], array[names[imaginary]]], axis=-1))
    if array.dtype.kind == "c":
        return array
    if array.dtype.kind not in "iuf":
        raise InputError(f"{source}: its type is {array.dtype}; give an array of complex numbers")
    if 2 not in array.shape:
        raise InputError(
            f"{source}: shape is {array.shape}, and real; "
            "give complex samples, or a last axis of 2 for I and Q"
        )
    last_of_two = array.ndim - 1 - array.shape[::-1].index(2)
    if (beams == 2 or array.shape.count(2) > 1) and last_of_two != array.ndim - 1:
        raise InputError(f"{source}: shape is {array.shape}; put I and Q on the last axis")
    return from_parts(np.moveaxis(array, last_of_two, -1))


def _order(
    lengths: tuple[int, ...], beams: int, axes: Sequence[str] | None, shape: str
) -> list[int]:
    """Return the places of the beams, the pulses and the samples."""
    if SAMPLES_PER_PULSE not in lengths:
        raise InputError(f"{shape}; give an axis of {SAMPLES_PER_PULSE} samples for each pulse")
    if beams not in lengths:
        raise InputError(f"{shape}, but there are {beams} beam angles; give one for each beam")
    if axes:
        order = [list(axes).index(name) for name in AXES]
        if (lengths[order[0]], lengths[order[2]]) != (beams, SAMPLES_PER_PULSE):
            raise InputError(f"{shape}, which is not {' by '.join(axes)}; mend --axes")
        return order
    if lengths.count(beams) > 1:
        raise InputError(
            f"{shape}, so beams and pulses look alike; give their order, "
            "such as --axes beam pulse sample"
        )
    beam, sample = lengths.index(beams), lengths.index(SAMPLES_PER_PULSE)
    return [beam, 3 - beam - sample, sample]
