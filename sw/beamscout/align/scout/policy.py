"""When ``scout`` follows its track, and when it looks elsewhere."""

import math
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

from beamscout.align.scout.follower import MISSES, Follower
from beamscout.align.scout.leads import Lead, find_leads
from beamscout.align.scout.lobe import Beams
from beamscout.align.scout.search import Search, outward
from beamscout.align.scout.track import Track
from beamscout.align.station import Station
from beamscout.bandits.policy import Action, Policy, Probe, Request
from beamscout.bandits.shortlist import Shortlist
from beamscout.phy.array import sidelobe_envelope
from beamscout.phy.band import MAX_RANGE_M
from beamscout.radar import Sweep

#: A lead that feeds back less than this SNR may be a sidelobe of a user whom the radar missed.
TRUSTED_DB = 14.0

#: No user's SNR is taken to be higher. That rules out unlikely leads far from a strong beam.
CEILING_DB = 45.0

#: An array's first sidelobe lies this far down, and the strongest ones within this many beams.
SIDELOBE_DB, FLANKS = 13.0, (-2, 2, -4, 4)

#: A path this near the receiver's noise may be no path, and costs little to leave.
FAINT_DB = 1.2

#: While there is a path, the user's slots from one leisurely errand to the next, and from one look
#: at a lost path to the next.
GAP = 12

#: Even if nothing seems amiss, try every beam so often that it takes this share of the time.
RESCAN_SHARE = 0.005

#: The first patrol comes soon, to see whether the lead moves as the feedback does. The
#: next ones wait four times the run's age, up to the model's period.
FIRST_PATROL_S = 0.3

#: The least time from a sweep to one that looks for a lost path.
REST_S = 0.15

#: Sweep rather than try a beam whose forecast is this far under the leader's. The first such sweep
#: waits this long after the last, and each later one four times longer, up to a patrol's period.
RISK_DB, FIRST_WAIT_S = 6.0, 0.5


@dataclass
class _Lost:
    """A path that has gone and may come back: since when, and when to look again."""

    track: Track
    since_s: float
    due_s: float
    looks: int = 0


class Scout(Policy):
    """Follow one path, and break off for errands when there is none or it is in doubt."""

    uses_kernel = True
    restartable = False

    def __init__(self, station: Station, radar: bool = True) -> None:
        super().__init__(station)
        self._beams = Beams.of(station.beam_angles_deg, station.elements)
        self._model = self._beams.model
        self._kernel = Shortlist(station.kernel, station.arms, self._model.optimism, noise_db=1.0)
        self._slot_s, self._turn_s = station.slot_s, station.slot_s * station.users
        self._short_probes = station.probe_s < station.slot_s / 4
        self._gap_s = 0.0 if self._short_probes else GAP * station.probe_s * station.users
        self._rescan_every_s = max(station.arms * station.probe_s * station.users / RESCAN_SHARE, 1)
        self._sweep = [Request.SWEEP] if radar and station.has_radar else []

        self._follower: Follower | None = None
        self._lost: _Lost | None = None
        self._detours: deque[int] = deque(maxlen=2)
        coarse = () if self._beams.surveyed else range(1, station.arms, 1 + station.arms // 24)
        self._search, self._pace_s = Search([*self._sweep, *coarse]), 0.0
        self._noise_db, self._floor_db = 1.0, -math.inf
        self._choice, self._handle = 0, self._played
        self._time_s = self._errand_s = self._swept_s = self._probed_s = 0.0
        self._rescan_s, self._wait_s = self._rescan_every_s, FIRST_WAIT_S
        # Where probes are short, trying every beam costs less than a sweep.
        self._patrol_s = math.inf if self._short_probes else FIRST_PATROL_S

    def choose(self, slot: int) -> Action:
        self._time_s = now = slot * self._slot_s
        follower, lost = self._follower, self._lost
        if lost and now >= lost.due_s:
            lost.due_s = now + max(self._gap_s, self._turn_s, (now - lost.since_s) / 20)
            self._handle = self._looked_back
            lost.looks += 1
            likeliest = lost.looks % 2
            return Probe(lost.track.forecast(now).leader if likeliest else lost.track.guess(now))
        if (follower is None or now >= self._errand_s) and (errand := self._errand()) is not None:
            self._handle = self._reported
            return errand if isinstance(errand, Request) else Probe(errand)
        assert follower is not None
        self._handle = self._played
        if self._short_probes:
            if len(follower.shortlist) > 1 and now > self._probed_s:
                self._probed_s, self._handle = now, self._probed
                return Probe(follower.rival())
        elif (
            self._choice != follower.leader
            and follower.shortlist[self._choice][0] < -RISK_DB
            and (follower.track.range_m or math.inf) < MAX_RANGE_M
            and now >= self._swept_s + self._wait_s
        ):
            self._wait_s = min(4 * self._wait_s, self._model.patrol_s)
            return Request.SWEEP
        return self._choice

    def observe(self, arm: int, value: float) -> None:
        self._handle(arm, 10 * math.log10(value) if value > 0 else -math.inf)

    def sensed(self, sweep: Sweep) -> None:
        if not self._sweep:
            return
        self._swept_s, follower = self._time_s, self._follower
        leads = find_leads(sweep.detections, self._beams.sines)
        if follower:
            follower.flush(self._time_s)
            own = follower.track.see(leads)
            if range_m := follower.track.range_m:
                # Were the track a reflection, the user would be nearer, and move if the track does.
                still = own is not None and abs(own.velocity_mps) < 0.5
                leads = [x for x in leads if x.range_m < range_m - 1 and (x.likely or still)]
            follower.plan(self._time_s)
            self._offer(follower, ask=True)
        self._search.swept(leads)

    def _errand(self) -> int | Request | None:
        """Return the next errand. Without a path there always is one."""
        now, search, follower = self._time_s, self._search, self._follower
        if search.next() is None:
            if follower is None and search.thorough:
                self._start(Search(self._sweep_after(self._wait_s)))
                return self._errand()
            if follower is None:
                search.widen(range(self.player.arms))
            elif now >= self._rescan_s:
                self._rescan_s = now + self._rescan_every_s
                self._start(Search(self._scan(follower)), self._gap_s)
            elif now >= self._patrol_s:
                self._patrol_s = now + min(4 * now, self._model.patrol_s)
                self._start(Search(self._patrol(follower)))
            else:
                self._errand_s = min(self._patrol_s, self._rescan_s)
        return self._search.next()

    def _start(self, search: Search, pace_s: float = 0.0) -> None:
        self._search, self._pace_s, self._errand_s = search, pace_s, self._time_s

    def _patrol(self, follower: Follower) -> list[int | Request]:
        """Return where to look for a better path when nothing seems amiss."""
        track = follower.track
        if track.level_db < track.floor_db + FAINT_DB:
            return [*self._scan(follower)[1:]]
        return [*self._sweep, *([] if track.range_m else track.decoys(follower.leader))]

    def _sweep_after(self, rest_s: float) -> list[Request]:
        """Return a sweep as an errand, if the radar has rested so long and a scan is dearer."""
        rested = self._time_s >= self._swept_s + rest_s
        return self._sweep if rested and not self._short_probes else []

    def _scan(self, follower: Follower) -> list[int]:
        return outward(follower.leader, self.player.arms, follower.track.stride())

    def _played(self, beam: int, level_db: float) -> None:
        """Take the value of a slot on the kernel's choice, and have the kernel choose again."""
        follower = self._follower
        assert follower is not None
        if follower.hear(beam, level_db, self._time_s):
            self._offer(follower)
            self._review(follower)
        self._choice = self._kernel.step(beam, level_db - follower.expected_db)
        if follower.misses >= MISSES:
            self._lose(follower)

    def _probed(self, beam: int, level_db: float) -> None:
        """Take the value of a beam near the path that the kernel did not choose."""
        follower = self._follower
        assert follower is not None
        misses = follower.misses
        follower.hear(beam, level_db, self._time_s)
        follower.misses = misses
        if self._short_probes and follower.leader == self._choice:
            return
        self._offer(follower, ask=self._choice not in follower.shortlist or self._short_probes)

    def _looked_back(self, beam: int, level_db: float) -> None:
        """Take the value of a look at the lost path."""
        follower, lost = self._follower, self._lost
        assert lost is not None
        bar_db = follower.track.level_db + self._model.better_db if follower else -math.inf
        if level_db > max(bar_db, lost.track.level_db - self._model.miss_db):
            if follower:
                self._detours.appendleft(follower.leader)
            self._lost = None
            self._start(Search())
            lost.track.advance(self._time_s)
            lost.track.hear(beam, level_db, self._noise_db**2, self._time_s)
            self._follow(lost.track)

    def _reported(self, beam: int, level_db: float) -> None:
        """Take the value of an errand."""
        search, follower, lost = self._search, self._follower, self._lost
        search.heard[beam] = level_db, self._time_s
        self._errand_s = self._time_s + self._pace_s
        if not search.thorough and any(one.likely and one.beam == beam for one in search.leads):
            search.excuse(self._ruled_out(search.leads, beam, level_db))
        if follower:
            if level_db > follower.track.level_db + self._model.better_db + follower.noise_db:
                self._take_up(beam)
            elif abs(beam - follower.leader) <= 2 * follower.track.stride():
                self._probed(beam, level_db)
        elif lost and level_db > lost.track.level_db - self._model.detour_db:
            self._pace_s = self._gap_s
            self._errand_s += self._gap_s
            self._take_up(beam)
        elif search.next() is None:
            beam, level_db = search.best()
            if self._beams.surveyed:
                trusted = level_db > TRUSTED_DB and not self._try_flanks(beam, level_db)
            else:
                self._floor_db, trusted = search.floor_db(), search.found_wide_lobe()
            if level_db > -math.inf and (trusted or search.thorough):
                self._take_up(beam)

    def _try_flanks(self, beam: int, level_db: float) -> bool:
        """Queue the beams beside a static lead: it may be clutter in an unseen user's sidelobe.

        Returns whether any is left to try.
        """
        search = self._search
        moves = any(one.likely and abs(one.beam - beam) <= 1 for one in search.leads)
        if not (moves or search.thorough or level_db > CEILING_DB - SIDELOBE_DB):
            search.add(beam + side for side in FLANKS if 0 <= beam + side < self.player.arms)
        return search.next() is not None

    def _ruled_out(self, leads: Iterable[Lead], beam: int, level_db: float) -> list[Lead]:
        """Return the unlikely leads whose sidelobes could not put ``level_db`` on ``beam``."""
        elements, sine = round(2 * self._beams.sharpness), self._beams.sines[beam]
        least = 10 ** ((level_db - CEILING_DB) / 20)
        return [
            x for x in leads if not x.likely and sidelobe_envelope(elements, x.sine - sine) < least
        ]

    def _take_up(self, beam: int) -> None:
        """Start a track on ``beam``, with what the search has just heard around it."""
        heard, leads = self._search.heard, self._search.leads
        level_db, time_s = heard[beam]
        track = Track(self._beams, self.player.rng, time_s, beam, level_db, leads, self._floor_db)
        reach = 2 * track.stride() + 1
        for other in sorted(heard, key=lambda near: abs(near - beam))[1:]:
            heard_db, heard_s = heard[other]
            if abs(other - beam) <= reach and abs(heard_s - time_s) < 16 * self._turn_s:
                track.hear(other, heard_db, self._noise_db**2, heard_s)
        track.advance(self._time_s)
        self._follow(track)

    def _follow(self, track: Track) -> None:
        noise_db = self._follower.noise_db if self._follower else self._noise_db
        self._follower = Follower(track, self._turn_s, self._time_s, noise_db)
        self._offer(self._follower, ask=True)

    def _offer(self, follower: Follower, ask: bool = False) -> None:
        """Give the kernel the shortlist. Where probes are short, no data slot need explore."""
        self._kernel.offer(
            {follower.leader: (0.0, 0.0)} if self._short_probes else follower.shortlist
        )
        if ask:
            self._choice = self.player.kernel.choose()

    def _review(self, follower: Follower) -> None:
        """Forget a lost path that is no better than this one. Look around if this one has faded."""
        track, self._noise_db = follower.track, follower.noise_db
        track.usual_db = max(track.usual_db, track.level_db)
        if self._lost:
            self._lost.track.advance(self._time_s)
            if track.level_db > self._lost.track.level_db - self._model.better_db:
                self._lost = None
                self._start(Search())
        elif track.level_db < track.usual_db - self._model.doubt_db:
            track.doubt()
            if self._search.next() is None:
                near = self._scan(follower)[1 : self._model.doubt_beams + 1]
                self._start(Search([*near[:2], *self._sweep_after(self._wait_s), *near[2:]]))

    def _lose(self, follower: Follower) -> None:
        """Remember the path as it was, and search: old detours, the radar's leads, every beam."""
        now, track = self._time_s, follower.intact
        if not self._lost or track.level_db > self._lost.track.level_db:
            self._lost = _Lost(track, now, now + max(self._gap_s, self._turn_s))
        beams = outward(track.forecast(now).leader, self.player.arms, track.stride())
        self._follower = None
        self._start(Search([*self._detours, *self._sweep_after(REST_S), *beams], thorough=True))
