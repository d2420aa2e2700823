"""Tell echoes from a user's uplink (the paper's section III-D).

An 802.11ad preamble is made of the radar's own Golay blocks, so it does raise peaks, up to 23 dB
over the floor when it hits only a pulse or two. But an echo returns in every pair as a steady tone.
"""

import numpy as np

from beamscout.arraytypes import Bools
from beamscout.kernels.records import Cells, Dopplers
from beamscout.radar.tones import steering

#: Peaks over the beam's floor: one that no uplink reaches, and one that no steady uplink does.
SURE = 10**2.5
STRONG = 10**1.6

#: The least share of an echo's power in one tone, or else in the two that ``music`` found.
ONE_TONE = 0.5
TWO_TONES = 0.8


def without_uplink(cells: Cells, dopplers: Dopplers) -> tuple[Cells, Dopplers]:
    """Return the cells that hold echoes. While an uplink is heard, only strong ones count."""
    peak = cells.power / cells.noise
    echo = (peak > SURE) | _steady(cells, dopplers)
    _, strongest, place = np.unique(cells.beam, return_index=True, return_inverse=True)
    keep = echo[strongest][place]
    if keep.all():
        return cells, dopplers
    # Noise alone seldom passes the threshold twice in a sweep.
    if np.count_nonzero(~keep) > 1:
        keep = echo & (peak > STRONG)
    return (
        Cells(**{name: column[keep] for name, column in vars(cells).items()}),
        Dopplers(**{name: column[keep] for name, column in vars(dopplers).items()}),
    )


def _steady(cells: Cells, dopplers: Dopplers) -> Bools:
    spectrum = np.abs(np.fft.fft(cells.slow_time, 64)) ** 2 / cells.pairs
    steady = spectrum.max(axis=1) > ONE_TONE * cells.power
    two = ~steady & (dopplers.count == 2)
    if two.any():
        tones = steering(dopplers.frequency[two], cells.pairs)
        fitted = cells.slow_time[two, None] @ np.linalg.pinv(tones) @ tones
        steady[two] = np.sum(np.abs(fitted) ** 2, axis=(1, 2)) > TWO_TONES * cells.power[two]
    return steady
