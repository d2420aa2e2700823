"""Time the front ends on the same recordings of 64 antennas, in CPU seconds a street.

Usage: python benchmarks/v2i_front_end.py [STREETS]
"""

import sys
import time

import numpy as np
from scipy import fft
from threadpoolctl import threadpool_limits

from beamscout.v2i import bank, chirps, ridge
from beamscout.v2i.files import SHIPPED, read_streets


def plain_bank(recording):
    """Correlate each block by FFT, product and inverse FFT, at quick lengths. Detect nothing."""
    for rate in bank.BLOCK_RATES:
        period = round(chirps.BAND_HZ**2 / rate)
        length = fft.next_fast_len(period)
        reference = chirps.Chirp(rate, 0.0).samples(np.arange(period) / chirps.BAND_HZ)
        spectra = fft.fft(recording[:, :period], length)
        spectra *= fft.fft(reference, length).conj()
        bank.cell_power(fft.ifft(spectra, overwrite_x=True))


FRONT_ENDS = {
    "plain FFT bank": plain_bank,
    "bank": bank.detect,
    "ridge": lambda recording: ridge.detect(recording[:, : ridge.SAMPLES]),
    "ridge, all the bank's samples": ridge.detect,
}


def main(streets):
    rng, seconds = np.random.default_rng(0), {name: [] for name in FRONT_ENDS}
    for street in read_streets(SHIPPED, streets):
        sent = [chirps.draw_chirp(rng) for _ in range(len(street))]
        recording = chirps.record(street.radar, sent, bank.SAMPLES, chirps.radar_amplitude(), rng)
        for name, run in FRONT_ENDS.items():
            start = time.process_time()
            run(recording)
            seconds[name].append(time.process_time() - start)
    for name, times in seconds.items():
        speed = np.mean(seconds["plain FFT bank"]) / np.mean(times)
        print(f"{name:30} {np.mean(times):6.3f} s {speed:5.1f}x")


if __name__ == "__main__":
    with threadpool_limits(1):
        main(int(sys.argv[1]) if len(sys.argv) > 1 else 8)
