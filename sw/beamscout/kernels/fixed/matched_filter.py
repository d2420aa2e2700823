"""``matched_filter``, bit for bit."""

from collections.abc import Mapping

import numpy as np

from beamscout.arraytypes import Ints
from beamscout.kernels import correlator, spec
from beamscout.kernels.codes import CellCodes
from beamscout.kernels.spec import WORDS, WordLengths


def matched_filter(
    samples: Ints, registers: Mapping[str, int], words: WordLengths = WORDS
) -> CellCodes:
    """Return each beam's strongest peaks, by the registers ``threshold`` and ``contrast``."""
    pair_sum_bits = words.sample_bits + 10
    sums, exact_power = correlator.compress(
        samples, 16 - words.sample_bits, pair_sum_bits - words.slow_time_bits
    )
    power = exact_power.astype(np.int64)
    floor = np.maximum(correlator.quietest_block(power) // spec.FLOOR_BLOCK, spec.LEAST_FLOOR)
    limit = floor * registers["threshold"] >> spec.THRESHOLD.frac
    beam, index, side = correlator.peaks(power, limit)
    side_limit = side // spec.REFERENCE_CELLS * registers["contrast"] >> spec.CONTRAST.frac
    clear = power[beam, index] > side_limit
    beam, index, dropped = correlator.strongest(beam[clear], index[clear], power)
    return CellCodes(beam, index + 1, sums[beam, :, index].astype(np.int64), floor[beam], dropped)
