"""UCB1 (the paper's Algorithm 1) on the ``ucb`` kernel."""

from collections.abc import Iterable

import numpy as np

from beamscout.bandits.policy import Action, Player, Policy, Probe, Request

#: The kernel takes rewards under 4.
_MAX_REWARD = 3.99

#: Weight of a new value in an arm's level.
_SMOOTHING = 1 / 8


class Ucb(Policy):
    """Try each arm once, then play the highest ``mean + sqrt(2 ln t / n)`` (equation 12).

    UCB1 wants the best arm's mean near 1, and values come on any scale. So a reward is the value
    over the leading arm's recent level. A running maximum would ride on the noise, shrink every
    reward, and make UCB1 explore for longer than it should.
    """

    uses_kernel = True

    def __init__(self, player: Player) -> None:
        super().__init__(player)
        self._step = player.kernel.step
        self.restart(range(player.arms))

    def restart(self, arms: Iterable[int]) -> None:
        """Forget everything, and learn among ``arms`` alone. With none, stay idle."""
        self._arms = sorted(arms)
        self._untried = self._arms[::-1]
        self._levels = [0.0] * self.player.arms
        self._leader = 0
        self._next: Action = Probe(self._arms[0]) if self._arms else Request.IDLE

    def choose(self, slot: int) -> Action:
        return self._next

    def observe(self, arm: int, value: float) -> None:
        levels = self._levels
        if self._untried:
            levels[self._untried.pop()] = value
            self._next = Probe(self._untried[-1]) if self._untried else self._load_first_round()
            return
        level = levels[arm]
        level = levels[arm] = level + _SMOOTHING * (value - level)
        top = levels[self._leader]
        if level > top:
            self._leader, top = arm, level
        reward = value / top if value else 0.0
        self._next = self._step(arm, reward if reward < _MAX_REWARD else _MAX_REWARD)

    def _load_first_round(self) -> int:
        """Give the kernel the first round, which has no scale until it is over."""
        kernel, levels = self.player.kernel, self._levels
        self._leader = int(np.argmax(levels))
        kernel.reset()
        kernel.enable(np.isin(np.arange(self.player.arms), self._arms))
        for arm in self._arms:
            kernel.load(arm, 1, levels[arm] / (levels[self._leader] or 1.0))
        kernel.set_time(len(self._arms) + 1)
        return kernel.choose()
