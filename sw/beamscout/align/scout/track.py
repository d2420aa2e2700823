"""One path to the user, followed by a particle filter.

A particle is an azimuth, its rate ``w`` and the lobe's sharpness. With ``p`` the range rate over
the range, motion in a straight line gives ``w' = -2 p w`` and ``p' = w^2 - p^2``, and the gain in
dB moves at ``-8.69 p``, so the range itself is never needed. Feedback on a beam is the gain plus
the lobe's value there. That is linear in the gain and in ``p``, which each particle holds as a
Kalman filter.
"""

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from beamscout.align.scout.leads import Lead
from beamscout.align.scout.lobe import Beams, lobe
from beamscout.arraytypes import Floats
from beamscout.phy.band import MAX_RANGE_M

PARTICLES = 256

#: A path that crosses the beams fast may change its rate by this share of it in a second.
_SWERVE = 0.15

#: Resampled particles are scattered by this share of the cloud's spread.
_JITTER = 0.12

#: From a beam's axis to its first sidelobe, with the null at 1.
_SIDELOBE = 1.5

#: Decibels of power in a neper of range, and in a neper of power.
_RANGE_DB, _POWER_DB = 20 / math.log(10), 10 / math.log(10)

#: Within this range the gain stops growing.
_NEAR_M = 1.2

#: A path that gives no feedback is taken to be under this.
_SILENT_DB = -6.0

#: A value is a surprise if its squared error, in deviations, exceeds this for nearly all particles.
_SURPRISE = 7.0

#: Beams on each side of the nearest for which there is a forecast.
_REACH = 7

#: Rows of the state. The last three are the covariance of the gain and the recession ``p``.
_AZIMUTH, _TURN, _SHARPNESS, _GAIN, _RECESSION, _VARIANCE, _CROSS, _DOUBT = range(8)


@dataclass(frozen=True)
class Forecast:
    """What the beams from ``first`` on will feed back.

    Attributes:
        level_db: each one's mean.
        deviation_db: of its difference from the ``leader``'s.
        lobes_per_s: how fast the path may be crossing the beams.
    """

    first: int
    level_db: list[float]
    deviation_db: list[float]
    leader: int
    lobes_per_s: float


class Track:
    """A path first seen on ``beam`` at ``level_db``, perhaps by way of one of ``leads``.

    Attributes:
        level_db: the recent feedback on its best beam.
        usual_db: the most that this has been, at the present range.
        range_m: if the radar has seen the path.
        floor_db: the receiver's noise, where the values include it.
    """

    def __init__(
        self,
        beams: Beams,
        rng: np.random.Generator,
        time_s: float,
        beam: int,
        level_db: float,
        leads: Sequence[Lead] = (),
        floor_db: float = -math.inf,
    ) -> None:
        self.beams, self._rng, self._time_s, self.floor_db = beams, rng, time_s, floor_db
        self.range_m: float | None = None
        self.level_db = self.usual_db = level_db
        model, draws = beams.model, rng.standard_normal((4, PARTICLES))
        sharpness = beams.sharpness * np.exp(model.width * draws[2])
        # Some particles are far more restless than others, as some users are.
        turn = model.turn * draws[1] * np.exp(draws[3] - 0.5)
        sine = beams.sines[beam] + 0.5 / sharpness * draws[0]
        near = [one for one in leads if abs(one.sine - beams.sines[beam]) * beams.sharpness < 0.8]
        if near:
            lead = near[0]
            # A quarter keep to the beam, in case the echo is not where the antenna is.
            sine[PARTICLES // 4 :] = lead.sine + lead.error * draws[0, PARTICLES // 4 :]
        sine = sine.clip(-0.999, 0.999)
        shape, variance = lobe((sine - beams.sines[beam]) * sharpness)
        level_db += 10 * math.log10(max(1 - 10 ** ((floor_db - level_db) / 10), 0.1))
        self._state = np.zeros((_DOUBT + 1, PARTICLES))
        self._state[:_RECESSION] = np.arcsin(sine), turn, sharpness, level_db - shape
        self._state[_VARIANCE], self._state[_DOUBT] = variance + 1, model.turn**2 * beams.surveyed
        # Two likely echoes in one beam give a direction, but no telling whose range it is.
        if near and not any(one.likely for one in near[1:]):
            self._take_range(near[0])
        # A strong path seen through a sidelobe is less likely than a weaker one seen head on.
        self._weights = np.exp(shape / 12)
        self._weights /= self._weights.sum()

    def copy(self) -> "Track":
        twin = copy.copy(self)
        twin._state, twin._weights = self._state.copy(), self._weights.copy()
        return twin

    def advance(self, time_s: float) -> None:
        """Move the particles on to ``time_s``."""
        step, model = time_s - self._time_s, self.beams.model
        if step <= 0:
            return
        self._time_s = time_s
        azimuth, turn, sharpness, gain, recession, variance, cross, doubt = self._state
        kicks = self._rng.normal(0, math.sqrt(step), PARTICLES)
        variance += model.fade_db**2 * step
        if not self.beams.surveyed:
            sharpness *= np.exp(model.width_drift * kicks[self._rng.permutation(PARTICLES)])
            azimuth += step * turn
            turn += model.swerve * kicks
            return
        if self.range_m and self.range_m < _NEAR_M:
            recession[:] = 0
        # A straight line exactly: p + jw is the velocity over the position, as complex numbers.
        rate = recession + 1j * turn
        moved = 1 + step * rate
        rate /= moved
        farther = np.log(np.abs(moved))
        swerve = model.swerve + _SWERVE * np.abs(rate.imag)
        azimuth += np.arctan2(moved.imag, moved.real)
        turn[:] = rate.imag + swerve * kicks
        recession[:] = rate.real
        gain -= _RANGE_DB * farther
        slope = -_RANGE_DB * step
        variance += slope * (2 * cross + slope * doubt)
        cross += slope * doubt
        doubt += step * swerve * swerve
        receded = float(self._weights @ farther)
        # Range excuses a fall. A rise must be heard to be believed.
        self.usual_db -= _RANGE_DB * max(receded, 0.0)
        self.level_db -= _RANGE_DB * max(receded, 0.0)
        if self.range_m:
            self.range_m *= math.exp(min(receded, 1.0))

    def hear(self, beam: int, level_db: float, noise: float, time_s: float) -> None:
        """Learn that ``beam`` fed back ``level_db`` (-inf for nothing), of variance ``noise``."""
        if -math.inf < level_db < self.floor_db - 3 * math.sqrt(noise):
            self.floor_db = level_db + 2 * math.sqrt(noise)
        noise += self.beams.model.ripple_db**2
        error, slope, spread = self._errors(beam, level_db, noise, time_s)
        if self._weights @ (error * error < _SURPRISE * spread) < 0.03:
            self._shake(float(self._weights @ error))
            error, slope, spread = self._errors(beam, level_db, noise, time_s)
        gain, recession, variance, cross, doubt = self._state[_GAIN:]
        pull, shrink = slope * error / spread, slope * slope / spread
        gain += variance * pull
        recession += cross * pull
        doubt -= cross * cross * shrink
        self._state[_VARIANCE:_DOUBT] *= 1 - variance * shrink
        # Student's t with 7 degrees of freedom forgives a reflection or a stray value.
        weights = self._weights
        weights /= np.square(np.square(1 + error * error / (7 * spread))) * np.sqrt(spread)
        weights /= weights.sum()
        if weights @ weights > 2 / PARTICLES:
            self._resample()

    def see(self, leads: list[Lead]) -> Lead | None:
        """Correct the track by the lead that lies on it, if any, and return that."""
        if not self.range_m or self.range_m > MAX_RANGE_M:
            return None
        self._resample()
        sine = np.sin(self._state[_AZIMUTH])
        centre, variance, range_m = float(sine.mean()), float(sine.var()), self.range_m

        def miss(lead: Lead) -> float:
            across = (lead.sine - centre) ** 2 / (variance + lead.error**2)
            return across + ((lead.range_m - range_m) / (0.5 + 0.05 * range_m)) ** 2

        lead = min(leads, key=miss, default=None)
        if lead is None or miss(lead) > 12:
            self.range_m = None
            self._state[_DOUBT] += self.beams.model.turn**2 / 4
            return None
        # An ensemble Kalman step, because so sharp a likelihood would leave few particles.
        motion, drawn = self._state[:_SHARPNESS], self._rng.normal(lead.sine, lead.error, PARTICLES)
        slopes = motion @ (sine - centre) / PARTICLES / (variance + lead.error**2)
        motion += np.outer(slopes, drawn - sine)
        self._state[_VARIANCE] += 2
        self._take_range(lead)
        return lead

    def doubt(self) -> None:
        """Accept the present level as the usual one, and admit that the range rate may be wrong."""
        self.usual_db = self.level_db
        self._state[_DOUBT] += self.beams.model.turn**2 * self.beams.surveyed

    def forecast(self, time_s: float) -> Forecast:
        """Return what the beams around the path will feed back at ``time_s``."""
        sines, weights, state = self.beams.sines, self._weights, self._state
        sine = self._sine(time_s)
        low, middle, high = sines.searchsorted((sine.min(), weights @ sine, sine.max())).tolist()
        first = max(low - 1, middle - _REACH, 0)
        near = sines[first : min(high + 1, middle + _REACH), None]
        levels, _ = self._floored(state[_GAIN] + lobe((sine - near) * state[_SHARPNESS])[0])
        mean = levels @ weights
        leader = int(mean.argmax())
        levels -= levels[leader]
        variance = np.square(levels) @ weights - np.square(mean - mean[leader])
        speed = float(weights @ np.abs(state[_TURN] * state[_SHARPNESS]))
        deviation = np.sqrt(np.abs(variance))
        return Forecast(first, mean.tolist(), deviation.tolist(), first + leader, speed)

    def stride(self) -> int:
        """Return how many beams a search may step without passing over a main lobe."""
        step = float(np.diff(self.beams.sines).max())
        return max(int(0.6 / (step * float(self._weights @ self._state[_SHARPNESS]))), 1)

    def decoys(self, beam: int) -> list[int]:
        """Return the beams that would hold the main lobe, were ``beam`` on its first sidelobe."""
        sines, apart = self.beams.sines, _SIDELOBE / float(self._weights @ self._state[_SHARPNESS])
        nearest = (int(np.abs(sines - sines[beam] - side).argmin()) for side in (-apart, apart))
        return [other for other in nearest if abs(sines[other] - sines[beam]) > apart / 2]

    def guess(self, time_s: float) -> int:
        """Return the best beam for one particle, drawn by its weight."""
        particle = self._rng.choice(PARTICLES, p=self._weights)
        return int(np.abs(self.beams.sines - self._sine(time_s)[particle]).argmin())

    def _take_range(self, lead: Lead) -> None:
        self.range_m = lead.range_m
        self._state[_RECESSION] = lead.velocity_mps / lead.range_m
        self._state[_CROSS], self._state[_DOUBT] = 0, (self.beams.model.turn / 8) ** 2

    def _sine(self, time_s: float) -> Floats:
        return np.sin(self._state[_AZIMUTH] + (time_s - self._time_s) * self._state[_TURN])

    def _floored(self, signal_db: Floats) -> tuple[Floats, Floats | float]:
        """Return the level with the receiver's noise in it, and its slope against the signal's."""
        if self.floor_db == -math.inf:
            return signal_db, 1.0
        ratio = np.exp((signal_db - self.floor_db) / _POWER_DB)
        return self.floor_db + _POWER_DB * np.log1p(ratio), ratio / (1 + ratio)

    def _errors(
        self, beam: int, level_db: float, noise: float, time_s: float
    ) -> tuple[Floats, Floats | float, Floats]:
        """Return each particle's error, its slope against the gain, and its variance."""
        state = self._state
        shape, variance = lobe((self._sine(time_s) - self.beams.sines[beam]) * state[_SHARPNESS])
        expected, slope = self._floored(state[_GAIN] + shape)
        silent = level_db == -math.inf
        error = np.minimum(_SILENT_DB - expected, 0) if silent else level_db - expected
        return error, slope, slope * slope * (state[_VARIANCE] + variance) + noise

    def _shake(self, error_db: float) -> None:
        """Admit a jump that the model has no room for: of the gain, or of the motion."""
        state, draws = self._state, self._rng.standard_normal((2, PARTICLES // 2))
        state[_VARIANCE, ::2] += error_db**2
        state[_AZIMUTH, 1::2] += 0.3 / state[_SHARPNESS, 1::2] * draws[0]
        state[_TURN, 1::2] += 0.4 * self.beams.model.turn * draws[1]

    def _resample(self) -> None:
        marks = (np.arange(PARTICLES) + self._rng.random()) / PARTICLES
        state = self._state.take(self._weights.cumsum().searchsorted(marks), axis=1, mode="clip")
        # Twins must part, or the cloud would soon be a few points.
        motion = state[: _SHARPNESS if self.beams.surveyed else _GAIN]
        spread = motion.std(axis=1, keepdims=True)
        motion += _JITTER * spread * self._rng.standard_normal(motion.shape)
        np.abs(state[_SHARPNESS], out=state[_SHARPNESS])
        self._state, self._weights = state, np.full(PARTICLES, 1 / PARTICLES)
