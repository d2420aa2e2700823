"""``ucb``, bit for bit."""

from functools import lru_cache

from beamscout.arraytypes import Ints
from beamscout.kernels import floating, spec, tables
from beamscout.kernels.spec import WORDS, WordLengths


def encode(value: float, fmt: spec.Format, count: int = 1) -> int:
    """Round a sum of ``count`` values in [0, 4) to ``fmt``, keeping their mean inside it.

    This runs every slot, for which ``fxpmath`` is too slow.
    """
    code, limit = int(value * (1 << fmt.frac) + 0.5), count << fmt.bits
    return code if code < limit else max(limit - 1, 0)


def _interpolate(table: Ints, count: int) -> int:
    """Read a function of a positive count off the line between two knots."""
    octave = count.bit_length() - 1
    mantissa = (count << spec.KNOT_BITS + spec.BETWEEN_BITS >> octave) % (
        1 << spec.KNOT_BITS + spec.BETWEEN_BITS
    )
    knot, between = divmod(mantissa, 1 << spec.BETWEEN_BITS)
    value, step = table[(octave << spec.KNOT_BITS) + knot].tolist()
    return value + (step * between >> spec.BETWEEN_BITS)


@lru_cache(maxsize=1 << 16)
def inverse_root(count: int) -> int:
    return _interpolate(tables.inverse_root(), count)


@lru_cache(maxsize=1 << 16)
def root_log(t: int) -> int:
    return _interpolate(tables.root_log(), t)


class Ucb(floating.Ucb):
    """The bandit in the kernel's formats. Scores have 36 bits, so doubles hold them exactly."""

    def __init__(self, arms: int, words: WordLengths = WORDS) -> None:
        self._reward = words.reward
        self._mean_shift = spec.ROOT_LOG.frac + spec.INVERSE_ROOT.frac - words.reward.frac
        super().__init__(arms)

    def set_scale(self, scale: float) -> None:
        super().set_scale(scale)
        self._scale_code = encode(scale, spec.SCALE)

    def _encode(self, reward: float, count: int = 1) -> int:
        return encode(reward, self._reward, count)

    def _decode(self, total: float) -> float:
        return total / (1 << self._reward.frac)

    def _arm_terms(self, count: int, total: float) -> tuple[int, int]:
        return int(total) // count << self._mean_shift, inverse_root(count)

    def _gain(self, t: int) -> int:
        return self._scale_code * root_log(t) >> spec.SCALE.frac
