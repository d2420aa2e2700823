"""The policy that does not learn."""

from beamscout.bandits.policy import Player, Policy


class Uniform(Policy):
    """Play any arm with equal chance."""

    def __init__(self, player: Player) -> None:
        super().__init__(player)
        self._draws: list[int] = []

    def choose(self, slot: int) -> int:
        if not self._draws:
            self._draws = self.player.rng.integers(self.player.arms, size=1024).tolist()
        return self._draws.pop()
