"""Split each kept cell into its tones: the kernel's Dopplers, with least-squares amplitudes."""

from dataclasses import dataclass

import numpy as np

from beamscout.arraytypes import Complexes, Floats, Ints
from beamscout.kernels.records import Cells, Dopplers


@dataclass(frozen=True)
class Tones:
    """One row for each Doppler of each cell.

    Attributes:
        beam: (n,)
        cell: (n,)
        frequency: (n,) turns a pair.
        weights: (n, pairs) the filter that passes this tone and nulls the cell's other one.
        amplitude: (n,) of the filter's output, in full scale.
        gain: (n,) the filter's amplitude gain for white noise; ``1 / sqrt(pairs)`` for a lone tone.
    """

    beam: Ints
    cell: Ints
    frequency: Floats
    weights: Complexes
    amplitude: Floats
    gain: Floats


def pair_index(pairs: int) -> Floats:
    """Return the pairs' times, from the middle of the sweep."""
    return np.arange(pairs) - (pairs - 1) / 2


def steering(frequency: Floats | float, pairs: int) -> Complexes:
    """Return the tones of ``frequency`` turns a pair, shape (..., pairs)."""
    return np.exp(2j * np.pi * np.multiply.outer(frequency, pair_index(pairs)))


def wrap(turns: Floats) -> Floats:
    """Return ``turns`` in [-0.5, 0.5)."""
    return (turns + 0.5) % 1 - 0.5


def split_cells(cells: Cells, dopplers: Dopplers) -> Tones:
    """Return the tones of all cells."""
    row, which = np.nonzero(np.arange(2) < dopplers.count[:, None])
    frequency = dopplers.frequency[row, which]
    own = steering(frequency, cells.pairs)
    other = steering(dopplers.frequency[row, 1 - which], cells.pairs)
    other *= (dopplers.count[row] == 2)[:, None]
    # The part of a tone that the other cannot supply. The small term keeps equal tones finite.
    overlap = np.sum(own * other.conj(), axis=1, keepdims=True) / (cells.pairs * (1 + 1e-9))
    apart = own - overlap * other
    weights = apart.conj() / np.sum(own * apart.conj(), axis=1, keepdims=True).real
    amplitude = np.abs(np.sum(weights * cells.slow_time[row], axis=1))
    gain = np.linalg.norm(weights, axis=1)
    return Tones(cells.beam[row], cells.cell[row], frequency, weights, amplitude, gain)
