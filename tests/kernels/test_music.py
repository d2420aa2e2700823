"""Both models of ``music``, against LAPACK and the Cramér-Rao bound."""

import numpy as np
import pytest

from beamscout.backends import get_backend
from beamscout.kernels import spec
from beamscout.kernels.fixed.jacobi import jacobi
from beamscout.kernels.records import Cells
from beamscout.kernels.settings import RadarSettings, floor_bias


def tones(rng, frequency, pairs=10):
    phase = np.outer(frequency, np.arange(pairs)) + rng.random((len(frequency), 1))
    return 0.2 * np.exp(2j * np.pi * phase)


def cells(rng, slow_time, snr_db):
    count, pairs = slow_time.shape
    variance = 0.04 * 10 ** (-snr_db / 10)
    noisy = slow_time + rng.normal(0, np.sqrt(variance / 2), (count, pairs, 2)) @ [1, 1j]
    index = np.zeros(count, int)
    return Cells(
        index, index, noisy, np.full(count, variance * pairs * floor_bias(pairs)), index > 0
    )


def wrapped(turns):
    return (turns + 0.5) % 1 - 0.5


def test_jacobi_agrees_with_lapack_on_full_rank_matrices():
    roots = np.random.default_rng(0).normal(size=(500, 6, 8))
    matrices = np.rint(roots @ roots.transpose(0, 2, 1) * 2**18).astype(np.int64)
    values, vectors = jacobi(matrices, spec.WORDS.vector)
    truth = np.linalg.eigvalsh(matrices)
    assert np.abs((np.sort(values) - truth) / truth[:, -1:]).max() < 3e-4
    vectors = spec.WORDS.vector.decode(vectors)
    assert (
        np.abs(vectors.transpose(0, 2, 1) @ vectors - np.eye(6)).max()
        < 20 * 2.0**-spec.WORDS.vector.frac
    )
    residual = (
        np.abs(matrices @ vectors - vectors * values[:, None]).max(axis=(1, 2)) / truth[:, -1]
    )
    assert np.quantile(residual, 0.99) < 1e-3


@pytest.mark.parametrize(("pairs", "snr_db"), [(10, 10), (10, 35), (10, 60), (6, 30), (16, 30)])
def test_a_lone_target_is_near_the_cramer_rao_bound(backend, pairs, snr_db):
    rng = np.random.default_rng(snr_db)
    truth = rng.uniform(-0.5, 0.5, 1000)
    found = backend.music(cells(rng, tones(rng, truth, pairs), snr_db))
    bound = np.sqrt(6 / (10 ** (snr_db / 10) * pairs * (pairs**2 - 1))) / (2 * np.pi)
    assert (found.count == 1).all()
    assert np.sqrt(np.mean(wrapped(found.frequency[:, 0] - truth) ** 2)) < 1.4 * bound


@pytest.mark.parametrize("weaker_db", [0, 30])
def test_a_mover_is_found_under_clutter_closer_than_a_periodogram_resolves(backend, weaker_db):
    rng = np.random.default_rng(4)
    truth = rng.uniform(0.055, 0.09, 300)
    mixed = tones(rng, 0 * truth) + tones(rng, truth) * 10 ** (-weaker_db / 20)
    found = backend.music(cells(rng, mixed, 65))
    assert (found.count == 2).all()
    np.testing.assert_allclose(np.sort(found.frequency), np.c_[0 * truth, truth], atol=0.005)


def test_range_walk_is_not_a_second_target(backend):
    rng = np.random.default_rng(5)
    truth, offset = rng.uniform(-0.5, 0.5, 500), rng.uniform(-0.5, 0.5, (500, 1))
    envelope = np.sinc(offset + np.outer(truth, np.arange(10) - 4.5) * 1.76 / 60)
    walking = cells(rng, tones(rng, truth) * envelope, 42)
    assert (backend.music(walking).count == 1).all()
    assert (backend.music(walking, RadarSettings(walk_cells_per_turn=0)).count == 2).any()


def test_the_search_keeps_to_its_span(backend):
    rng = np.random.default_rng(6)
    found = backend.music(cells(rng, tones(rng, [0.05, 0.3]), 40), RadarSettings(max_frequency=0.1))
    assert found.frequency[0, 0] == pytest.approx(0.05, abs=1e-3)
    assert abs(found.frequency[1, 0]) < 0.11


def test_an_empty_cell_has_no_target_and_no_cells_give_no_estimates(backend):
    rng = np.random.default_rng(7)
    assert backend.music(cells(rng, np.zeros((1, 10)), np.inf)).count.tolist() == [0]
    assert backend.music(cells(rng, np.zeros((0, 10)), 0)).frequency.shape == (0, 2)


def test_the_real_transform_keeps_the_eigenvalues_at_any_level():
    rng = np.random.default_rng(8)
    mixed = tones(rng, rng.random(200)) + tones(rng, rng.random(200)) / 2
    both = cells(rng, mixed * 2 ** rng.uniform(-6, 1, (200, 1)), 200)
    fixed, reference = (get_backend(name).music(both).eigenvalues for name in ("fixed", "float"))
    assert np.abs((fixed - reference) / reference[:, :1]).max() < 3e-3
