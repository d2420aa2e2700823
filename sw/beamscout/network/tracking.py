"""Fuse any number of nodes' measurements into one constant-velocity Kalman track."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from beamscout.arraytypes import Floats
from beamscout.network import radar
from beamscout.network.scenario import Scenario
from beamscout.phy.units import from_db

#: What is known of any target's speed along an axis, at first and after a sharp turn.
_SPEED_SD_MPS = 300.0

#: A correction of this squared Mahalanobis length is a turn. Noise alone stays under a
#: chi-square of four degrees, which passes it less than once in 10^9 CPIs.
_TURN = 50.0

#: A lone node can know one direction 10^8 times better than another, which rounds to singular.
_LOADING = 1 + 1e-13 * np.eye(4)


@dataclass(frozen=True, eq=False)
class Track:
    """(trials, 4) x, y, vx, vy in the middle of ``cpi``, and their (trials, 4, 4) covariance."""

    cpi: int
    state: Floats
    covariance: Floats

    def position_m(self, scenario: Scenario, cpi: int) -> Floats:
        """Return (trials, 1, 2), where the target should be in ``cpi``."""
        ahead_s = (cpi - self.cpi) * scenario.radar.cpi_s
        return self.state[:, None, :2] + ahead_s * self.state[:, None, 2:]


def first_track(nodes_m: Floats) -> Track:
    """Return the belief before CPI 0: somewhere within 10 km or so of the nodes."""
    centre = nodes_m.mean(axis=1)
    covariance = np.diag(np.repeat([1e4, _SPEED_SD_MPS], 2) ** 2)
    return Track(-1, np.hstack([centre, 0 * centre]), np.tile(covariance, (len(centre), 1, 1)))


def fuse(scenario: Scenario, track: Track, cpi: int, nodes_m: Floats, values: Floats) -> Track:
    """Return the track after one CPI's (trials, nodes, 4) measurements, of which NaN are missing.

    This is the extended Kalman filter in information form, where nodes simply add:
    P^-1 = P_predicted^-1 + sum H' R^-1 H, and x = x_predicted + P sum H' R^-1 (z - h).
    """
    step_s = (cpi - track.cpi) * scenario.radar.cpi_s
    motion, drift = _motion(step_s)
    state = motion @ track.state[..., None]
    carried = motion @ track.covariance @ motion.T
    rows = _whitened(scenario, state[..., 0], nodes_m, values)
    normal = rows.swapaxes(1, 2) @ rows

    def correct(process_noise: Floats | float) -> tuple[Floats, Floats, Floats]:
        prior = np.linalg.inv(_LOADING * (carried + process_noise * drift))
        covariance = np.linalg.inv(_LOADING * (prior + normal[:, :4, :4]))
        shift = covariance @ normal[:, :4, 4:]
        return shift, covariance, shift.swapaxes(1, 2) @ prior @ shift

    steady = scenario.learning.process_noise_m2ps3
    shift, covariance, surprise = correct(steady)
    if (surprise > _TURN).any():
        shift, covariance, _ = correct(steady + (surprise > _TURN) * _SPEED_SD_MPS**2 / step_s)
    return Track(cpi, (state + shift)[..., 0], (covariance + covariance.swapaxes(1, 2)) / 2)


@lru_cache(maxsize=8)
def _motion(step_s: float) -> tuple[Floats, Floats]:
    """Return the transition matrix, and the covariance that unit white acceleration adds."""
    motion = np.array([[1, step_s], [0, 1]])
    drift = np.array([[step_s**3 / 3, step_s**2 / 2], [step_s**2 / 2, step_s]])
    return np.kron(motion, np.eye(2)), np.kron(drift, np.eye(2))


def _whitened(scenario: Scenario, state: Floats, nodes_m: Floats, values: Floats) -> Floats:
    """Return (trials, 3 nodes, 5), the rows of R^-1/2 [H, z - h].

    The model is linearised at each node's own fix, not at the prediction, so it holds in the
    first CPI and after a turn, when the prediction is far out.
    """
    seen = ~np.isnan(values[..., :1])
    range_m, rate, azimuth, sinr_db = np.where(seen, values, 0.0).transpose(2, 0, 1)
    x, y, lever_m = np.sin(azimuth), np.cos(azimuth), np.maximum(range_m, 1.0)
    dx, dy = nodes_m[..., 0] - state[:, :1], nodes_m[..., 1] - state[:, 1:2]
    vx, vy = state[:, 2:3], state[:, 3:]
    swing = vx * y - vy * x

    rows = np.zeros((*range_m.shape, 3, 5))
    along, doppler, across = rows.transpose(2, 3, 0, 1)
    along[0], along[1], along[4] = x, y, range_m + dx * x + dy * y
    across[0], across[1], across[4] = y, -x, dx * y - dy * x
    across /= lever_m
    doppler[:] = swing * across
    doppler[2], doppler[3] = x, y
    doppler[4] += rate - vx * x - vy * y
    rows *= (seen / radar.deviations(scenario.radar, from_db(sinr_db)))[..., None]
    return rows.reshape(len(rows), -1, 5)
