"""Eigen-decomposition of real symmetric 6 x 6 matrices by Jacobi rotations, bit for bit."""

from functools import cache

import numpy as np

from beamscout.arraytypes import Floats, Ints
from beamscout.kernels import spec, tables

_N = spec.SUBARRAY
_P, _Q = np.arange(0, _N, 2), np.arange(1, _N, 2)
_DESTINATION = np.argsort(spec.TOURNAMENT)

#: The bits of a double that lie below those that the logarithm reads, and the rest of them for 1.
_UNREAD = 52 - spec.LOG_MANTISSA_BITS
_ONE = 1023 << spec.LOG_MANTISSA_BITS


@cache
def _logs() -> Ints:
    """Return log2, in steps of ``1 / LOG_STEPS``, by the leading bits of a double, less 1's."""
    return (spec.LOG_STEPS * np.arange(53)[:, None] + tables.log_mantissa()).ravel()


@cache
def _pivots() -> Floats:
    """Return (36, 6), which takes a flat matrix to a round's three ``a_pq`` and ``a_qq - a_pp``."""
    unit = np.eye(_N * _N).reshape(-1, _N, _N)
    return np.c_[unit[:, _P, _Q], unit[:, _Q, _Q] - unit[:, _P, _P]]


@cache
def _layout() -> Floats:
    """Return (6, 36), which lays out a round's three cosines and sines, then shuffles indices."""
    turn, cosine, sine = np.zeros((_N, _N, _N)), _P, _Q
    turn[cosine, _P, _DESTINATION[_P]] = turn[cosine, _Q, _DESTINATION[_Q]] = 1
    turn[sine, _P, _DESTINATION[_Q]], turn[sine, _Q, _DESTINATION[_P]] = 1, -1
    return turn.reshape(_N, -1)


def _rotations(matrix: Floats, table: Floats) -> Floats:
    """Return (n, 6, 6): the three rotations of a round, followed by the tournament's shuffle."""
    pivots = matrix.reshape(-1, _N * _N) @ _pivots()
    # Clipping makes 0 count as 1.
    log = _logs().take((np.abs(pivots).view(np.int64) >> _UNREAD) - _ONE, mode="clip")
    turns = table.take(log[:, 3:] - log[:, :3] + spec.ROTATION_ORIGIN, axis=0, mode="clip")
    negative, sine = pivots < 0, turns[..., 1]
    np.negative(sine, out=sine, where=negative[:, :3] != negative[:, 3:])
    return (turns.reshape(-1, _N) @ _layout()).reshape(-1, _N, _N)


def jacobi(matrix: Ints, vector: spec.Format) -> tuple[Ints, Ints]:
    """Return (n, 6) eigenvalues in no order, and (n, 6, 6) eigenvectors as columns.

    Doubles multiply far faster than integers, and are exact here for words of up to 36 bits.
    """
    table = spec.SINE.decode(tables.rotation())
    # The vectors lie beneath the matrix, so that one product turns the rows of both.
    both = np.empty((len(matrix), 2 * _N, _N))
    both[:, :_N], both[:, _N:] = matrix, np.eye(_N) * 2**vector.frac
    square = both[:, :_N]
    for _ in range(spec.JACOBI_ROUNDS):
        turn = _rotations(square, table)
        np.floor(both @ turn + 0.5, out=both)
        np.floor(turn.transpose(0, 2, 1) @ square + 0.5, out=square)
    return np.einsum("nii->ni", square).astype(np.int64), both[:, _N:].astype(np.int64)
