"""Packets for ``matched_filter`` and ``music``: random, at the corners, and malformed."""

from dataclasses import dataclass

import numpy as np

from beamscout.kernels import fixed, packets, spec
from beamscout.kernels.codes import CellCodes
from beamscout.kernels.registers import Error, Route
from beamscout.kernels.settings import DEFAULTS, register_codes
from beamscout.phy import golay

FULL = 1 << spec.WORDS.slow_time.frac


@dataclass(frozen=True)
class Job:
    """``data`` goes in as one packet; the int64 words ``expected`` must come out."""

    route: Route
    arguments: dict
    data: np.ndarray
    expected: np.ndarray
    errors: int = 0


def filter_job(samples, **overrides):
    beams, pairs = len(samples), samples.shape[1] // 2
    arguments = {"beams": beams, "pairs": pairs, **register_codes(DEFAULTS, pairs), **overrides}
    expected = packets.pack(fixed.matched_filter(samples, arguments))
    return Job(Route.MATCHED_FILTER, arguments, samples.ravel(), expected)


def music_job(cells, **overrides):
    pairs = cells.iq.shape[1]
    arguments = {"pairs": pairs, **register_codes(DEFAULTS, pairs), **overrides}
    expected = packets.pack(cells, fixed.music(cells, arguments))
    return Job(Route.MUSIC, arguments, packets.pack(cells), expected)


def chain_job(samples, **overrides):
    first = filter_job(samples, **overrides)
    cells = packets.unpack_cells(first.expected, first.arguments["pairs"])
    second = music_job(cells, **first.arguments)
    return Job(Route.CHAIN, first.arguments, first.data, second.expected)


def too_long(job, rng, beat_bytes, least=1):
    """Return ``job`` with ``least`` beats or more of rubbish after its end."""
    items = rng.integers(least, least + 40) * beat_bytes // job.data.itemsize
    data = np.r_[job.data, rng.integers(-(2**15), 2**15, items).astype(job.data.dtype)]
    return Job(job.route, job.arguments, data, job.expected, Error.MISSING_TLAST)


def too_short(job, rng, beat_bytes):
    """Return ``job`` cut short. Samples are made up with zeros, and cells with trailers."""
    kept = rng.integers(1, job.data.nbytes // beat_bytes) * beat_bytes // job.data.itemsize
    pairs = job.arguments["pairs"]
    if job.route == Route.MUSIC:
        padded = np.r_[job.data[:kept], np.full(-kept % (1 + pairs) + 1, packets.TRAILER)]
        whole = music_job(packets.unpack_cells(padded, pairs), **job.arguments)
    else:
        padded = np.pad(job.data[:kept], (0, len(job.data) - kept))
        make = filter_job if job.route == Route.MATCHED_FILTER else chain_job
        whole = make(padded.reshape(-1, 2 * pairs, spec.SAMPLES_PER_PULSE, 2), **job.arguments)
    return Job(job.route, job.arguments, job.data[:kept], whole.expected, Error.EARLY_TLAST)


def echoes(pairs, targets):
    """Return one noiseless beam, complex, of (delay, amplitude, turns a pair) targets."""
    codes = golay.pulse_pair()[golay.pulse_order(2 * pairs)]
    beam = np.zeros((2 * pairs, spec.SAMPLES_PER_PULSE), complex)
    for delay, amplitude, turns in targets:
        phase = np.exp(2j * np.pi * turns * (np.arange(2 * pairs) // 2))
        beam[:, delay : delay + golay.CHIPS] += amplitude * phase[:, None] * codes
    return beam


def digitise(beams):
    iq = np.stack([np.real(beams), np.imag(beams)], axis=-1)
    return np.clip(np.rint(iq), -(2**15), 2**15 - 1).astype(np.int16)


def random_sweep(rng, beams, pairs):
    """Return up to 12 targets a beam, at any level from under one step to clipping."""
    sweep = []
    for _ in range(beams):
        noise = 2 ** rng.uniform(2, 12)
        delays = rng.choice([*range(1, 14), *range(499, 513), *rng.integers(1, 513, 60)], 12)
        targets = [
            (delay, noise * 2 ** rng.uniform(-5, 3) * 1j ** rng.uniform(0, 4), rng.random())
            for delay in delays[: rng.integers(13)]
        ]
        beam = echoes(pairs, targets)
        sweep.append(beam + rng.normal(0, noise, (*beam.shape, 2)) @ [1, 1j])
    return digitise(sweep)


def filter_registers(rng):
    """Return thresholds so low that noise decides, and equalities occur."""
    return {"threshold": int(rng.integers(0, 900)), "contrast": int(rng.integers(0, 64))}


def corner_sweeps(pairs):
    """Return named beams at the limits of the arithmetic and of the peak picker."""
    beams = {
        "zero": [],
        "full scale": [(100, 2**16 * (1 + 1j), 0)],
        "full scale, negated": [(2, -(2**16) * (1 + 1j), 0)],
        "power just past half scale": [(100, 23600 * (1 + 1j), 0), (300, 8192, 0)],
        "end cells": [(1, 4096, 0), (512, 4096, 0)],
        "next to the end cells": [(2, 4096, 0), (511, 4096, 0)],
        "equal neighbours": [(50, 4096, 0), (51, 4096j, 0), (52, -4096, 0)],
        "a fence": [(100, 1024, 0), (105, 1024, 0), (110, 1024, 0)],
        "quiet side just fits": [(11, 512, 0), (16, 8192, 0), (497, 8192, 0), (502, 512, 0)],
        "quiet side runs out": [(10, 512, 0), (15, 8192, 0), (498, 8192, 0), (503, 512, 0)],
        "exactly as many as are kept": [(20 + 30 * k, 1024, 0) for k in range(8)],
        "too many equals": [(20 + 30 * k, 1024, 0) for k in range(12)],
        "rising": [(20 + 30 * k, 256 * (k + 1), 0) for k in range(12)],
    }
    sweeps = {name: digitise([echoes(pairs, targets)]) for name, targets in beams.items()}
    return sweeps | {"most negative": np.full_like(sweeps["zero"], -(2**15))}


def as_cells(slow_time, noise):
    """Return complex codes, shape (n, pairs), as cells."""
    iq = np.clip(np.rint(np.stack([slow_time.real, slow_time.imag], axis=-1)), -FULL, FULL - 1)
    index = np.arange(len(iq))
    noise = np.broadcast_to(np.minimum(noise, 32.0 * FULL**2), len(iq)).astype(np.int64)
    return CellCodes(37 * index % 4096, index % 512, iq.astype(np.int64), noise, index % 3 == 0)


def random_cells(rng, count, pairs):
    """Return a target, often with a second near where the order tests turn, at any level."""
    level = FULL * 2 ** rng.uniform(-14, 0, (count, 1))
    noise = level * 2 ** rng.uniform(-11, 0, (count, 1))
    second = np.where(rng.random((count, 1)) < 0.5, noise * 2, level / 64)
    second *= 2 ** rng.uniform(-3, 4, (count, 1)) * (rng.random((count, 1)) < 0.8)
    turns = rng.random((2, count, 1)) * np.arange(pairs) + rng.random((2, count, 1))
    tones = level * np.exp(2j * np.pi * turns[0]) + second * np.exp(2j * np.pi * turns[1])
    slow_time = tones + noise * (rng.normal(size=(count, pairs, 2)) @ [1, 1j])
    return as_cells(slow_time, 2 * pairs * noise[:, 0] ** 2)


def music_registers(rng):
    return {
        "span": int(rng.choice([0, 1, 20, 63, 64, 255])),
        "order_threshold": int(2 ** rng.uniform(0, 16)),
        "eigen_floor": int(2 ** rng.uniform(0, 18)),
        "walk": int(2 ** rng.uniform(0, 12)),
    }


def corner_cells(pairs):
    """Return cells that are empty, full, flat in spectrum, or at the grid's seam and midpoints."""
    n = np.arange(pairs)
    big = 2 * FULL * (1 + 1j)
    rows = [0 * n, 0 * n + big, 0 * n - big, big * (-1) ** n, big * 1j**n, 0 * n + 1, 0 * n - 1]
    rows += [-1 * np.isin(n, (2, 6))]  # at 10 pairs, two of its nulls are exactly as deep
    rows += [big * (n == k) for k in (0, pairs // 2)]
    rows += [9000 * np.exp(2j * np.pi * n * k / spec.GRID) for k in (0.5, -0.5, 63, 63.5, 63.9, 20)]
    rows += [9000 * np.cos(2 * np.pi * n * k / spec.GRID) for k in (1, 20, 32, 63)]
    rows += [9000 * (1 + 0.05 * n) * np.exp(2j * n)]
    return as_cells(np.array(rows, dtype=complex), 0)
