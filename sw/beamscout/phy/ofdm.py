"""The downlink's waveform: 16-QAM on 512 subcarriers, through a multipath channel.

Simulations use ``link.bit_error_rate``, which is far faster. This is what holds that to account.
"""

from dataclasses import dataclass

import numpy as np

from beamscout.arraytypes import Complexes, Floats, Ints
from beamscout.phy.band import SAMPLE_RATE_HZ

SUBCARRIERS = 512
PREFIX = 128
SYMBOLS = 20

#: Gray's code: the level of each two bits, for a mean symbol power of 1.
_LEVELS = np.array([-3, -1, 3, 1]) / np.sqrt(10)


@dataclass(frozen=True)
class Channel:
    """The paths of equations 8 and 9. Each array is (paths,).

    Attributes:
        gain: amplitude through both arrays, against noise of power 1 a sample.
    """

    gain: Complexes
    delay_s: Floats
    doppler_hz: Floats


def packet_ber(channel: Channel, rng: np.random.Generator) -> float:
    """Send one packet of 40,960 random bits, and return the share that arrive wrong.

    The user locks to the strongest path's delay and Doppler, and knows the channel.
    """
    main = np.abs(channel.gain).argmax()
    locked = Channel(
        channel.gain,
        channel.delay_s - channel.delay_s[main],
        channel.doppler_hz - channel.doppler_hz[main],
    )
    bits = rng.integers(2, size=(SYMBOLS, SUBCARRIERS, 2, 2))
    heard = propagate(modulate(bits), locked)
    heard += rng.normal(0, np.sqrt(0.5), 2 * len(heard)).view(complex)
    response = locked.gain @ _delays(locked, SUBCARRIERS)
    return float(np.mean(demodulate(heard, response) != bits))


def modulate(bits: Ints) -> Complexes:
    """Return samples of power 1 for ``bits``, shape (symbols, 512, I or Q, 2)."""
    levels = _LEVELS[2 * bits[..., 0] + bits[..., 1]]
    symbols = np.fft.ifft(levels[..., 0] + 1j * levels[..., 1], norm="ortho")
    return np.hstack([symbols[:, -PREFIX:], symbols]).ravel()


def propagate(samples: Complexes, channel: Channel) -> Complexes:
    """Return the sum of the paths' copies, each at its fractional delay and its Doppler."""
    size = 2 * len(samples)
    copies = np.fft.ifft(np.fft.fft(samples, size) * _delays(channel, size))[:, : len(samples)]
    turns = np.outer(channel.doppler_hz, np.arange(len(samples)) / SAMPLE_RATE_HZ)
    return channel.gain @ (copies * np.exp(2j * np.pi * turns))


def demodulate(samples: Complexes, response: Complexes) -> Ints:
    """Return the nearest bits, after dividing by the channel's ``response`` (512,)."""
    symbols = samples.reshape(-1, PREFIX + SUBCARRIERS)[:, PREFIX:]
    points = np.fft.fft(symbols, norm="ortho") / response
    levels = np.stack([points.real, points.imag], axis=-1)
    return np.stack([levels > 0, np.abs(levels) < 2 / np.sqrt(10)], axis=-1).astype(int)


def _delays(channel: Channel, size: int) -> Complexes:
    """Return (paths, size) each delay's frequency response."""
    return np.exp(-2j * np.pi * np.outer(channel.delay_s, np.fft.fftfreq(size, 1 / SAMPLE_RATE_HZ)))
