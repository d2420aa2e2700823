"""Random scenes and their echoes, made without beamscout's synthesiser, and a scorer.

Each pulse is delayed exactly, by a phase ramp on its spectrum, at the range of its own instant.
The array is summed element by element, and the Doppler turns within a pulse too.
"""

from dataclasses import dataclass

import numpy as np
from scipy import fft
from scipy.optimize import linear_sum_assignment

from beamscout.phy.golay import pulse_order, pulse_pair
from beamscout.phy.sweep import Capture

C, RATE, CARRIER = 299_792_458.0, 1.76e9, 60e9
CELL = C / (2 * RATE)
ANGLES = np.arange(-80.0, 81.0, 4.0)


@dataclass(frozen=True)
class Target:
    azimuth_deg: float
    range_m: float
    velocity_mps: float
    snr_db: float


def synthesise(targets, rng, *, burst=False, weights=None, pulses=20, noise=1.0):
    weights = np.ones(32) if weights is None else weights
    beam, pulse = np.ogrid[: len(ANGLES), :pulses]
    slot = beam * pulses + pulse if burst else (pulse // 2 * len(ANGLES) + beam) * 2 + pulse % 2
    time = slot * 1024 / RATE
    size = 1280
    spectra = fft.fft(pulse_pair(), size).astype(np.complex64)[pulse_order(pulses)]
    bins = fft.fftfreq(size)
    samples = rng.standard_normal((len(ANGLES), pulses, 2048), np.float32).view(np.complex64)
    samples *= np.float32(noise * 0.5**0.5)
    for target in targets:
        offset = np.sin(np.radians(target.azimuth_deg)) - np.sin(np.radians(ANGLES))
        gain = np.exp(1j * np.pi * np.outer(offset, np.arange(len(weights)))) @ weights
        gain = (gain / np.abs(weights).sum()) ** 2 * 10 ** (target.snr_db / 20)
        moved = target.velocity_mps * time if target.velocity_mps else np.zeros((1, pulses))
        start = np.exp(-2j * np.pi * bins * target.range_m / CELL).astype(np.complex64)
        angle = (moved / CELL).astype(np.float32)[..., None] * (2 * np.pi * bins).astype(np.float32)
        ramp = np.empty(angle.shape, np.complex64)
        ramp.real, ramp.imag = np.cos(angle), -np.sin(angle)
        echo = fft.ifft(spectra * start * ramp, overwrite_x=True)[..., :1024]
        within = target.velocity_mps * np.arange(1024) / RATE
        echo *= np.exp(-4j * np.pi * CARRIER / C * within).astype(np.complex64)
        phase = np.exp(2j * np.pi * (rng.random() - 2 * CARRIER / C * moved))
        samples += echo * (gain[:, None] * phase).astype(np.complex64)[..., None]
    return Capture(samples, ANGLES, float(time[0, 2] - time[0, 0]))


def random_target(rng, snr_db, moving=True):
    speed = rng.choice([-1, 1]) * rng.uniform(1.5, 24) if moving else 0.0
    return Target(rng.uniform(-80, 80), rng.uniform(2, 43), speed, snr_db)


def street(rng, low_db=-10, high_db=30, apart_m=0.0):
    """Five scatterers anywhere, and a mover within 15 dB in the cell of a static one."""
    while True:
        targets = [random_target(rng, rng.uniform(low_db, high_db), i >= 3) for i in range(5)]
        if np.diff(sorted(t.range_m for t in targets)).min() >= apart_m:
            break
    host = targets[0]
    level = np.clip(host.snr_db + rng.uniform(-15, 5), low_db, high_db)
    speed = rng.choice([-1, 1]) * rng.uniform(3, 24)
    return [*targets, Target(host.azimuth_deg, host.range_m, speed, level)]


def score(targets, detections):
    """Return the matched (target, detection) pairs, the targets missed, and the ghosts."""
    cost = np.full((len(targets), len(detections)), 1e6)
    for i, target in enumerate(targets):
        for j, found in enumerate(detections):
            cells = abs(found.range_m - target.range_m) / CELL
            steps = abs(found.beam - np.argmin(np.abs(ANGLES - target.azimuth_deg)))
            if cells <= 1 and steps <= 1:
                cost[i, j] = abs(found.velocity_mps - target.velocity_mps)
    pairs = [(i, j) for i, j in zip(*linear_sum_assignment(cost), strict=True) if cost[i, j] < 1e6]
    missed = [t for i, t in enumerate(targets) if i not in dict(pairs)]
    ghosts = [d for j, d in enumerate(detections) if j not in dict(pairs).values()]
    return [(targets[i], detections[j]) for i, j in pairs], missed, ghosts


def velocity_is_right(target, found):
    close = abs(found.velocity_mps - target.velocity_mps) <= 0.3
    return close and found.moving == (target.velocity_mps != 0)
