"""A uniform linear array with half-wavelength spacing. Directions are sines of azimuth."""

import numpy as np

from beamscout.arraytypes import Floats


def array_factor(elements: int, offset: Floats) -> Floats:
    """Return the one-way amplitude gain, 1 on the beam's axis: ``sin(N x) / (N sin x)``.

    Here ``x = pi/2 offset``, and ``offset`` is the sine of the azimuth less that of the beam's.
    This is ``w^T u / N`` of equation 2, with phase referred to the array's centre.
    """
    # The ratio is 0/0 on the grating lobes too, and keeps its precision only around zero.
    wrapped = wrap_sine(offset)
    x = 0.5 * np.pi * wrapped
    x[x == 0] = 1e-12
    factor = np.sin(elements * x) / (elements * np.sin(x))
    if elements % 2 == 0:
        factor[wrapped != offset] *= -1
    return factor


def sidelobe_envelope(elements: int, offset: Floats) -> Floats:
    """Return ``min(1, 1 / |N sin x|)``, which ``|array_factor|`` never exceeds."""
    return 1 / np.maximum(1.0, elements * np.abs(np.sin(0.5 * np.pi * offset)))


def wrap_sine(sine: Floats) -> Floats:
    """Return ``sine`` in [-1, 1]. The pattern repeats every 2, so one end-fire meets the other."""
    return sine - 2 * np.rint(sine / 2)
