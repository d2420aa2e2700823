"""Count what a policy asks of the ``ucb`` kernel, so that the loop can charge for it."""

from collections.abc import Callable

from beamscout.arraytypes import Bools
from beamscout.backends.base import Bandit

#: Bus accesses of one answer: write the command, write start, read the status.
ANSWER = 3


class MeteredBandit(Bandit):
    """Passes each call on, and tells ``charge`` the most bus accesses that the driver needs for it.

    ``step`` goes straight through, since it runs in every slot: ``Policy.uses_kernel`` pays for it.
    """

    def __init__(self, kernel: Bandit, charge: Callable[[int], None]) -> None:
        self._kernel, self._charge = kernel, charge
        self.step = kernel.step  # type: ignore[method-assign]

    def reset(self) -> None:
        self._charge(ANSWER)
        self._kernel.reset()

    def enable(self, mask: Bools) -> None:
        # The mask's 32-bit words, of which a user's range may straddle one more.
        self._charge((len(mask) + 62) // 32)
        self._kernel.enable(mask)

    def set_scale(self, scale: float) -> None:
        self._charge(1)
        self._kernel.set_scale(scale)

    def set_time(self, t: int) -> None:
        self._charge(ANSWER + 1)
        self._kernel.set_time(t)

    def load(self, arm: int, count: int, total: float) -> None:
        self._charge(ANSWER + 3)
        self._kernel.load(arm, count, total)

    def statistics(self, arm: int) -> tuple[int, float]:
        self._charge(ANSWER + 3)
        return self._kernel.statistics(arm)

    def choose(self) -> int:
        self._charge(ANSWER)
        return self._kernel.choose()

    def step(self, arm: int, reward: float) -> int:
        return self._kernel.step(arm, reward)
