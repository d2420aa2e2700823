"""``matched_filter`` with no rounding: it uses all 16 bits of each sample."""

import numpy as np

from beamscout.arraytypes import Floats, Ints
from beamscout.kernels import correlator, spec
from beamscout.kernels.records import Cells
from beamscout.kernels.settings import Thresholds
from beamscout.phy import golay

_UNIT = 1 / (2**15 * 2 * golay.CHIPS)
#: The same as the bit-true model's, so that both ignore the residue of noiseless input.
_LEAST_FLOOR = spec.WORDS.power.decode(spec.LEAST_FLOOR) / _UNIT**2


def range_power(samples: Ints) -> Floats:
    """Return (beams, 512): the power at delays 1 to 512, in the unit of ``Cells.power``."""
    return correlator.compress(samples, 0, 0)[1] * _UNIT**2


def matched_filter(samples: Ints, limits: Thresholds) -> Cells:
    """Return each beam's strongest peaks that pass the CFAR and contrast tests."""
    sums, power = correlator.compress(samples, 0, 0)
    floor = np.maximum(correlator.quietest_block(power) / spec.FLOOR_BLOCK, _LEAST_FLOOR)
    beam, index, side = correlator.peaks(power, limits.threshold * floor)
    clear = power[beam, index] > limits.contrast * side / spec.REFERENCE_CELLS
    beam, index, dropped = correlator.strongest(beam[clear], index[clear], power)
    iq = sums[beam, :, index] * _UNIT
    return Cells(beam, index + 1, iq[..., 0] + 1j * iq[..., 1], floor[beam] * _UNIT**2, dropped)
