"""Exhaustive search, as in 802.11ad's sector sweep."""

from beamscout.bandits.policy import Action, Player, Policy, Probe

#: Weight of a new value in the held arm's level.
_SMOOTHING = 1 / 4


class Scan(Policy):
    """Probe every arm, and hold the best for ``period`` plays or until it falls by ``drop_db``."""

    def __init__(self, player: Player, period: int = 500, drop_db: float = 6.0) -> None:
        super().__init__(player)
        self._period, self._drop = period, 10 ** (-drop_db / 10)
        self._values: list[float] = []
        self._next: Action = Probe(0)
        self._level = self._peak = 0.0
        self._left = 0

    def choose(self, slot: int) -> Action:
        return self._next

    def observe(self, arm: int, value: float) -> None:
        if self._left:
            self._left -= 1
            self._level += _SMOOTHING * (value - self._level)
            self._peak = max(self._peak, self._level)
            if not self._left or self._level <= self._drop * self._peak:
                self._values, self._left, self._next = [], 0, Probe(0)
            return
        self._values.append(value)
        if len(self._values) < self.player.arms:
            self._next = Probe(len(self._values))
        else:
            self._level = self._peak = max(self._values)
            self._next, self._left = self._values.index(self._peak), self._period
