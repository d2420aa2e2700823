"""Feed a track from slot to slot, and say which beams are worth playing on it."""

import math

from beamscout.align.scout.track import Track

#: The filter runs once the path may have moved this share of a lobe, and more for each dB by which
#: the leader is clear of its rivals.
STRIDE, STRIDE_PER_DB = 0.06, 0.015

#: A beam is on the shortlist if its optimistic forecast is within this of the leader's forecast.
CONTENDS_DB = 0.5

#: The path is lost after this many values in a row far under its recent level.
MISSES = 3


class Follower:
    """Gathers each run of values on the leader, and gives the filter their mean.

    Args:
        turn_s: from one of the user's slots to its next.

    Attributes:
        leader: the beam with the best forecast.
        expected_db: that forecast.
        shortlist: each contender's forecast less the leader's, and the deviation of that.
        noise_db: the deviation of the feedback, as measured.
        misses: the latest values in a row that were far under the recent level.
        intact: the track as it was before those.
    """

    def __init__(self, track: Track, turn_s: float, time_s: float, noise_db: float) -> None:
        self.track = self.intact = track
        self.noise_db, self.misses = noise_db, 0
        self._turn_s, self._model = turn_s, track.beams.model
        self._count, self._sum_db, self._first_s, self._last_s = 0, 0.0, time_s, time_s
        self._run, self._last_db = 1, 0.0
        self.plan(time_s)

    def hear(self, beam: int, level_db: float, time_s: float) -> bool:
        """Take one value, and return whether there is a new shortlist."""
        track = self.track
        if level_db > track.level_db - self._model.miss_db - self.noise_db:
            self.misses = 0
            if beam == self.leader:
                track.level_db += (level_db - track.level_db) / 6
        else:
            if not self.misses:
                self.intact = track.copy()
            self.misses += 1
        if beam == self.leader and abs(level_db - self.expected_db) < 3 * self.noise_db + 0.5:
            if self._count:
                # The mean step between two Gaussian values is 1.13 deviations.
                self.noise_db += (abs(level_db - self._last_db) / 1.13 - self.noise_db) / 64
            else:
                self._first_s = time_s
            self._count, self._last_s, self._last_db = self._count + 1, time_s, level_db
            self._sum_db += level_db
            if self._count < self._run:
                return False
            self.flush(time_s)
        else:
            self.flush(time_s)
            track.hear(beam, level_db, self.noise_db**2, time_s)
        self.plan(time_s)
        return True

    def flush(self, time_s: float) -> None:
        """Bring the track to ``time_s``, and give it the run so far."""
        self.track.advance(time_s)
        if self._count:
            mean_db, middle_s = self._sum_db / self._count, (self._first_s + self._last_s) / 2
            self.track.hear(self.leader, mean_db, self.noise_db**2 / self._count, middle_s)
            self._count, self._sum_db = 0, 0.0

    def plan(self, time_s: float) -> None:
        """Draw up the shortlist for the next run, and set its length."""
        ahead = self.track.forecast(time_s + self._turn_s * min(self._run + 1, 4) / 2)
        self.leader = ahead.leader
        self.expected_db = ahead.level_db[ahead.leader - ahead.first]
        self.shortlist = {self.leader: (0.0, 0.0)}
        clear_db = math.inf
        pairs = zip(ahead.level_db, ahead.deviation_db, strict=True)
        for beam, (level_db, deviation_db) in enumerate(pairs, ahead.first):
            if beam != self.leader:
                behind_db = self.expected_db - level_db - self._model.optimism * deviation_db
                clear_db = min(clear_db, behind_db)
                if behind_db < CONTENDS_DB:
                    self.shortlist[beam] = level_db - self.expected_db, deviation_db
        stride = STRIDE + STRIDE_PER_DB * min(max(clear_db, 0.0), 20.0)
        run = stride / (ahead.lobes_per_s * self._turn_s + 1e-9)
        self._run = int(min(run, 2 * self._run, self._model.longest_run)) or 1

    def rival(self) -> int:
        """Return the contender, other than the leader, whose optimistic forecast is highest."""
        hopes = {
            beam: mean_db + self._model.optimism * deviation_db
            for beam, (mean_db, deviation_db) in self.shortlist.items()
            if beam != self.leader
        }
        return max(hopes, key=hopes.__getitem__)
