"""Steering vectors, the 2-bit codebook, and the power that a covariance puts in each beam."""

from functools import cache

import numpy as np

from beamscout.arraytypes import Complexes, Floats
from beamscout.phy.units import phasor

UNIT_ELEMENTS = 64
CAR_ELEMENTS = 16


def steering(cosine: Floats, elements: int = UNIT_ELEMENTS) -> Complexes:
    """Return ``a(u)[n] = exp(j pi n u)``, with the elements on a new last axis."""
    return phasor(np.multiply.outer(cosine.astype(np.float32), np.arange(elements, dtype="f4") / 2))


@cache
def codebook(elements: int = UNIT_ELEMENTS) -> Complexes:
    """Return the DFT beams with phases rounded to quarter turns: ``(elements, beams)``.

    Beam b points at direction cosine ``2 b / elements``, wrapped into -1 to 1.
    """
    quarters = 4 * np.outer(np.arange(elements), np.fft.fftfreq(elements))
    # Ties round away from zero: that loses least, and makes beam -b the mirror image of beam b.
    rounded = np.trunc(quarters + np.sign(quarters) / 2)
    return phasor(rounded / 4) / np.float32(np.sqrt(elements))


def beam_power(covariance: Complexes, beams: Complexes) -> Floats:
    """Return ``f^H R f`` for each column f of ``beams``: ``(..., beams)``."""
    return np.sum(beams.conj() * (covariance @ beams), axis=-2).real
