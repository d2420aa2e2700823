"""The yardstick for ``sense``: a plain script of ``scipy.signal.fftconvolve`` and ``eigh``.

Run it as ``python -m benchmarks.speed_plain CAPTURE.sigmf-meta``, on ci16_le samples. It is written
as a careful user would: single precision, one batched call for each step, and no import of
beamscout. It does less than ``sense``: no checks, no converter, and no fit of the azimuth.
"""

import json
import sys
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.signal import fftconvolve

LIGHT_MPS = 299_792_458.0


def pulse_codes(pulses):
    a = b = np.eye(1, 128)[0]
    for delay, weight in zip((1, 8, 2, 4, 16, 32, 64), (-1, -1, -1, -1, 1, -1, -1), strict=True):
        a, b = weight * a + np.roll(b, delay), weight * a - np.roll(b, delay)
    a, b = a[::-1], b[::-1]
    pair = np.array([np.r_[-b, -a, b, -a], np.r_[-b, -a, -b, a]], np.float32)
    return pair[[pulse.bit_count() % 2 for pulse in range(pulses)]]


def sense(path):
    """Return (beam, range in m, velocity in m/s) for each tone, in the beam that sees it best."""
    meta = json.loads(Path(path).read_text())
    keys = meta["global"]
    pulses = keys["beamscout:pulses"]
    values = np.fromfile(Path(path).with_suffix(".sigmf-data"), "<i2").astype(np.float32)
    samples = values.view(np.complex64).reshape(-1, pulses, 1024)

    compressed = fftconvolve(samples, pulse_codes(pulses)[None, :, ::-1], "valid", axes=2)
    pairs = compressed[:, ::2] + compressed[:, 1::2]
    power = (pairs.real**2 + pairs.imag**2).sum(axis=1)
    noise = np.median(power[:, ::8])
    middle = power[:, 1:-1]
    peak = (middle > 4 * noise) & (middle > power[:, :-2]) & (middle >= power[:, 2:])
    beam, cell = np.nonzero(peak & (middle == middle.max(axis=0)))

    windows = sliding_window_view(pairs[beam, :, cell + 1], 6, axis=1)
    forward = windows.transpose(0, 2, 1) @ windows.conj() / windows.shape[1]
    eigenvalues, vectors = np.linalg.eigh((forward + forward[:, ::-1, ::-1].conj()) / 2)
    count = 1 + (eigenvalues[:, -2] > 20 * noise / pairs.shape[1])
    turns = np.arange(-512, 512) / 1024
    shares = np.abs(np.exp(-2j * np.pi * np.outer(turns, np.arange(6))) @ vectors) ** 2

    cell_m = LIGHT_MPS / (2 * keys["core:sample_rate"])
    mps = LIGHT_MPS / meta["captures"][0]["core:frequency"] / 2 / keys["beamscout:pair_interval_s"]
    found = []
    for one_beam, one_cell, tones, share in zip(beam, cell + 1, count, shares, strict=True):
        null = share[:, :-tones].sum(axis=1)
        dips = np.flatnonzero((null < np.roll(null, 1)) & (null <= np.roll(null, -1)))
        for dip in dips[np.argsort(null[dips])[:tones]]:
            found.append((int(one_beam), float(one_cell * cell_m), float(-turns[dip] * mps)))
    return found


if __name__ == "__main__":
    print(json.dumps(sense(sys.argv[1])))
