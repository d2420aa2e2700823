"""The 802.11ad band, and the radar's scales that follow from it."""

from beamscout.phy.golay import CHIPS

LIGHT_MPS = 299_792_458.0
CARRIER_HZ = 60e9
SAMPLE_RATE_HZ = 1.76e9
WAVELENGTH_M = LIGHT_MPS / CARRIER_HZ

#: Range of one sample of round-trip delay.
CELL_M = LIGHT_MPS / (2 * SAMPLE_RATE_HZ)
MAX_RANGE_M = CHIPS * CELL_M

#: From one pulse to the next: 512 chips and as long again to listen.
PULSE_S = 2 * CHIPS / SAMPLE_RATE_HZ
