"""Commands for ``ucb``: plays, near ties, full counters, masks and mistakes."""

from bisect import bisect_left
from dataclasses import dataclass, field

import numpy as np

from beamscout.kernels import fixed, spec
from beamscout.kernels.checks import MAX_COUNT
from beamscout.kernels.registers import COMMAND, Error, Op

ONE = 1 << spec.WORDS.reward.frac
TOP = (1 << spec.WORDS.reward.bits) - 1


@dataclass(frozen=True)
class Command:
    """Write ``arguments``, start ``word``; then the rest must be so, where it is not None."""

    word: int
    arguments: dict = field(default_factory=dict)
    arm: int | None = None
    statistics: tuple | None = None
    errors: int = 0


class User:
    """One user's commands, mirrored on the bit-true model."""

    def __init__(self, user, first, arms):
        self.user, self.first, self.arms = user, first, arms
        self.model, self.best = fixed.Ucb(arms), 0
        self.enabled = np.ones(arms, bool)
        self.set_scale(23170)

    def set_scale(self, code):
        self.scale = code
        self.model.set_scale(float(spec.SCALE.decode(code)))

    def set_mask(self, enabled):
        self.enabled = enabled
        self.model.enable(enabled)

    def command(self, op, arm=0, value=0, errors=0, **arguments):
        return Command(self._word(op, arm, value), arguments, errors=errors)

    def _word(self, op, arm=0, value=0):
        return COMMAND.pack(op=op, user=self.user, arm=self.first + arm, value=value)

    def _choice(self, word):
        # Other users' arms stay enabled: the range alone must keep them out.
        off = sum(1 << self.first + int(arm) for arm in np.flatnonzero(~self.enabled))
        arguments = {"scale": self.scale, "enable": (1 << spec.UCB_ARMS) - 1 - off}
        return Command(word, arguments, arm=self.first + self.best)

    def assign(self):
        self.model.reset()
        return self.command(Op.ASSIGN, value=self.first + self.arms - 1)

    def choose(self):
        self.best = self.model.choose()
        return self._choice(self._word(Op.CHOOSE))

    def step(self, arm, reward):
        self.best = self.model.step(arm, reward / ONE)
        return self._choice(self._word(Op.RUN, arm, reward))

    def load(self, arm, count, total):
        self.model.load(arm, count, total / ONE)
        return self.command(Op.LOAD, arm, count=count, total=total)

    def set_time(self, t):
        self.model.set_time(t)
        return self.command(Op.SET_TIME, count=t)

    def read(self, arm):
        count, total = self.model.statistics(arm)
        return Command(self._word(Op.READ, arm), statistics=(count, round(total * ONE)))


def play(rng, users, slots):
    """Users with ranges that start and end in mid-row learn side by side."""
    means = rng.uniform(0, 1, spec.UCB_ARMS)
    yield from (user.assign() for user in users)
    yield from (user.choose() for user in users)
    for _ in range(slots):
        user = users[rng.integers(len(users))]
        if rng.random() < 0.05:
            user.set_scale(int(rng.choice([0, 300, 23170, 65535])))
            mask = rng.random(user.arms) < 0.7
            mask[rng.integers(user.arms)] = True
            user.set_mask(mask)
        reward = int(ONE * (means[user.first + user.best] + rng.uniform(0, 0.2)))
        yield user.step(user.best, reward)
    yield from (user.read(int(rng.integers(user.arms))) for user in users)


def random_users(rng):
    count = int(rng.integers(1, 5))
    numbers = rng.choice(spec.UCB_USERS, count, replace=False).tolist()
    edges = np.sort(rng.choice(spec.UCB_ARMS, count, replace=False)).tolist()
    room = np.diff([*edges, spec.UCB_ARMS]).tolist()
    return [
        User(user, first, min(arms, int(rng.integers(1, 24))))
        for user, first, arms in zip(numbers, edges, room, strict=True)
    ]


def ties(user):
    """Equal arms go to the lowest index, in one row of the scan and across rows."""
    yield user.assign()
    for slot in range(3 * user.arms):
        yield user.step(slot % user.arms, ONE)


def near_ties(rng, user, rounds):
    """Find the very scale at which a less tried arm takes over. Any last bit can move that."""

    def best_at(scale):
        user.set_scale(scale)
        return user.model.choose()

    yield user.assign()
    for _ in range(rounds):
        yield user.set_time(int(2 ** rng.uniform(1, rng.choice([6, 32]))))
        for arm in range(user.arms):
            count = int(2 ** rng.uniform(0, rng.choice([8, 32])))
            mean = 2 * ONE - int(ONE * rng.uniform(0, 2) / np.sqrt(count))
            yield user.load(arm, count, mean * count + int(rng.choice([0, count - 1])))
        greedy = best_at(1)
        turn = bisect_left(range(2**16 - 1), True, lo=1, key=lambda s: best_at(s) != greedy)
        for scale in (turn - 1, turn):
            user.set_scale(scale)
            yield user.choose()


def full_counters(user):
    """Counts, sums and t pass 2^32 with the largest rewards."""
    yield user.assign()
    yield user.set_time(MAX_COUNT - 2)
    for arm in range(user.arms):
        count = MAX_COUNT - arm
        yield user.load(arm, count, count * (TOP + 1) - 1 - (arm % 2) * count * 5)
    for slot in range(4 * user.arms):
        yield user.step(slot % user.arms, TOP)
        yield user.read(slot % user.arms)
    # Were t to wrap, this arm's bonus would vanish and it would lose.
    yield user.load(0, 1, 0)
    yield user.choose()


def mistakes(user):
    """Each bad command is flagged and changes nothing. ``user`` must not hold the end arms."""
    bad = Error.BAD_COMMAND
    yield user.assign()
    yield user.step(0, ONE)
    yield user.command(Op.RUN, user.arms, ONE, bad)
    yield user.command(Op.RUN, -1, ONE, bad)
    yield user.command(Op.RUN, 0, TOP + 1, bad)
    yield user.command(Op.READ, user.arms, 0, bad)
    yield user.command(Op.LOAD, -1, 0, bad, count=1, total=0)
    yield user.command(Op.LOAD, 0, 0, bad, count=3, total=3 * (TOP + 1))
    yield user.command(Op.LOAD, 0, 0, bad, count=0, total=1)
    yield user.command(Op.SET_TIME, 0, 0, bad, count=0)
    yield user.command(Op.ASSIGN, 0, user.first - 1, bad)
    yield user.command(Op.ASSIGN, 0, spec.UCB_ARMS, bad)
    yield user.command(15, 0, 0, bad)
    yield user.command(Op.CHOOSE, 0, 0, Error.NO_ARM, enable=1)
    yield user.read(0)
    yield user.load(0, 0, 0)
    yield user.choose()
