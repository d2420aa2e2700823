"""A uniform linear array with half-wavelength spacing. Directions are sines of azimuth."""

import numpy as np

from beamscout.arraytypes import Floats


def array_factor(elements: int | Floats, offset: Floats) -> Floats:
    """Return the one-way amplitude gain, 1 on the beam's axis: ``sin(N x) / (N sin x)``.

    Here ``x = pi/2 offset``, and ``offset`` is the sine of the azimuth less that of the beam's.
    This is ``w^T u / N`` of equation 2, with phase referred to the array's centre.
    """
    x = 0.5 * np.pi * offset
    x = np.where(x == 0, x.dtype.type(1e-12), x)
    return np.sin(elements * x) / (elements * np.sin(x))


def sidelobe_envelope(elements: int, offset: Floats) -> Floats:
    """Return ``min(1, 1 / |N sin x|)``, which ``|array_factor|`` never exceeds."""
    return 1 / np.maximum(1.0, elements * np.abs(np.sin(0.5 * np.pi * offset)))
