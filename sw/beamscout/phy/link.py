"""What a link carries at a given SNR per symbol (linear)."""

import numpy as np
from scipy.special import erfc

from beamscout.arraytypes import Floats

#: The paper's packet, one a slot.
PACKET_BITS = 40_000

#: Below -5 dB the user cannot decode the packet, and so sends no feedback.
FEEDBACK_FLOOR = 10**-0.5


def bit_error_rate(snr: Floats) -> Floats:
    """Return Gray-coded 16-QAM's BER in white noise.

    ``(3 Q(d) + 2 Q(3d) - Q(5d)) / 4`` with ``d = sqrt(snr / 5)``.
    """
    x = np.sqrt(snr / 10)
    return (3 * erfc(x) + 2 * erfc(3 * x) - erfc(5 * x)) / 8


def spectral_efficiency(snr: Floats) -> Floats:
    """Return ``log2(1 + snr)``, in bit/s/Hz."""
    return np.log1p(snr) / np.log(2)
