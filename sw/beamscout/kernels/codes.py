"""The radar kernels' output as the integers that hardware handles, and what they stand for."""

from dataclasses import dataclass

import numpy as np

from beamscout.arraytypes import Bools, Ints
from beamscout.kernels import spec
from beamscout.kernels.records import Cells, Dopplers
from beamscout.kernels.spec import WORDS, WordLengths


@dataclass(frozen=True)
class CellCodes:
    """``Cells`` in the formats of ``WordLengths``; ``iq`` has shape (n, pairs, 2)."""

    beam: Ints
    cell: Ints
    iq: Ints
    noise: Ints
    dropped: Bools

    @classmethod
    def encode(cls, cells: Cells, words: WordLengths = WORDS) -> "CellCodes":
        """Round cells that passed ``checks.cells``."""
        one = 1 << words.slow_time.frac
        parts = np.stack([cells.slow_time.real, cells.slow_time.imag], axis=-1)
        iq = np.minimum(np.rint(parts * one), one - 1).astype(np.int64)
        noise = np.rint(cells.noise * 2.0**words.power.frac).astype(np.int64)
        return cls(cells.beam, cells.cell, iq, noise, cells.dropped)

    def decode(self, words: WordLengths = WORDS) -> Cells:
        iq = words.slow_time.decode(self.iq)
        noise = words.power.decode(self.noise)
        return Cells(self.beam, self.cell, iq[..., 0] + 1j * iq[..., 1], noise, self.dropped)


@dataclass(frozen=True)
class DopplerCodes:
    """``Dopplers`` as integers. The eigenvalues are those of the cell times ``2^(shift - 1)``."""

    count: Ints
    frequency: Ints
    eigenvalues: Ints
    shift: Ints

    def decode(self, pairs: int, words: WordLengths = WORDS) -> Dopplers:
        # The kernel sums over windows, and its real transform doubles each power.
        gain = 2 * (pairs - spec.SUBARRAY + 1) * 4.0 ** (self.shift - 1)
        eigenvalues = words.matrix.decode(self.eigenvalues) / gain[:, None]
        return Dopplers(self.count, spec.FREQUENCY.decode(self.frequency), eigenvalues)
