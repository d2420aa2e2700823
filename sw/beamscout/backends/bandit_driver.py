"""The driver's half for ``ucb``: several users' bandits on one kernel."""

import math

from beamscout.arraytypes import Bools
from beamscout.backends.base import Bandit
from beamscout.backends.fabric import Fabric, Port
from beamscout.errors import BackendError
from beamscout.kernels import checks, spec, timing
from beamscout.kernels.fixed.ucb import encode
from beamscout.kernels.registers import COMMAND, UCB, Op
from beamscout.kernels.spec import WORDS


class BanditKernel:
    """The ``ucb`` kernel, and the registers that its users have in common."""

    def __init__(self, fabric: Fabric) -> None:
        self.port = Port(fabric, UCB)
        self.epoch = 0
        self.reset()
        self.port.identify()

    def reset(self) -> None:
        """Reset the kernel, which voids its bandits."""
        self.port.fabric.reset(UCB)
        self.port.forget()
        self.enabled = 0
        self.scale: int | None = None
        self.epoch += 1

    def share(self, users: int, arms: int) -> list["KernelBandit"]:
        """Forget everything, and give each user the next ``arms`` arms."""
        self.reset()
        return [KernelBandit(self, user, arms) for user in range(users)]

    def run(self, command: int, cycles: int) -> int:
        """Run one command that should take at most ``cycles``, and return its arm."""
        try:
            self.port.start(command)
            return self.port.finish(cycles)
        except (TimeoutError, BackendError) as error:
            state = self.port.describe()
            self.reset()
            raise BackendError(f"{error} ({state}); it has been reset") from error


class KernelBandit(Bandit):
    """One user's arms. A slot is three bus accesses, and a fourth if users' scales differ."""

    def __init__(self, kernel: BanditKernel, user: int, arms: int) -> None:
        self._kernel, self._epoch = kernel, kernel.epoch
        self._user, self._first, self._arms = user, user * arms, arms
        # A range that starts in mid-row takes one more clock.
        self._cycles = timing.ucb_cycles(arms, kernel.port.parallel) + 2
        self._step = COMMAND.pack(op=Op.RUN, user=user)
        self.set_scale(math.sqrt(2))
        self._set_mask((1 << arms) - 1)
        self.reset()

    def _check_epoch(self) -> None:
        if self._epoch != self._kernel.epoch:
            raise BackendError("ucb was reset after this bandit was made; ask for new bandits")

    def _run(self, command: int) -> int:
        self._check_epoch()
        if self._kernel.scale != self._scale:
            self._kernel.port.set("scale", self._scale)
            self._kernel.scale = self._scale
        return self._kernel.run(command, self._cycles) - self._first

    def _operate(self, op: Op, arm: int = 0, value: int = 0) -> int:
        return self._run(
            COMMAND.pack(op=op, user=self._user, arm=self._first + int(arm), value=value)
        )

    def _set_mask(self, bits: int) -> None:
        self._check_epoch()
        others = self._kernel.enabled & ~((1 << self._arms) - 1 << self._first)
        self._kernel.enabled = others | bits << self._first
        self._kernel.port.set("enable", self._kernel.enabled)

    def reset(self) -> None:
        self._operate(Op.ASSIGN, value=self._first + self._arms - 1)

    def enable(self, mask: Bools) -> None:
        self._set_mask(sum(1 << arm for arm, on in enumerate(checks.mask(mask, self._arms)) if on))

    def set_scale(self, scale: float) -> None:
        checks.reward(scale, "scale")
        self._scale = encode(scale, spec.SCALE)

    def set_time(self, t: int) -> None:
        checks.time(t)
        self._kernel.port.set("count", t)
        self._operate(Op.SET_TIME)

    def load(self, arm: int, count: int, total: float) -> None:
        checks.arm(arm, self._arms)
        checks.statistics(count, total)
        self._kernel.port.set("count", count)
        self._kernel.port.set("total", encode(total, WORDS.reward, int(count)))
        self._operate(Op.LOAD, arm)

    def statistics(self, arm: int) -> tuple[int, float]:
        checks.arm(arm, self._arms)
        self._operate(Op.READ, arm)
        port = self._kernel.port
        return port.get("arm_count"), float(WORDS.reward.decode(port.get("arm_total")))

    def choose(self) -> int:
        return self._operate(Op.CHOOSE)

    def step(self, arm: int, reward: float) -> int:
        checks.arm(arm, self._arms)
        checks.reward(reward)
        value = encode(reward, WORDS.reward)
        return self._run(self._step | COMMAND.pack(arm=self._first + int(arm), value=value))
