"""Eigen-decomposition of real symmetric 6 x 6 matrices by Jacobi rotations, bit for bit."""

import numpy as np

from beamscout.arraytypes import Ints
from beamscout.kernels import spec, tables

_P, _Q = np.arange(0, spec.SUBARRAY, 2), np.arange(1, spec.SUBARRAY, 2)
_DESTINATION = np.argsort(spec.TOURNAMENT)


def _log(value: Ints) -> Ints:
    """Return log2 of the magnitude in steps of ``1 / LOG_STEPS``; 0 counts as 1."""
    fraction, exponent = np.frexp(np.maximum(np.abs(value), 1))
    bins = 1 << spec.LOG_MANTISSA_BITS
    mantissa = (fraction * (2 * bins)).astype(np.int64) - bins
    return (exponent - 1) * spec.LOG_STEPS + tables.log_mantissa()[mantissa]


def _rotations(matrix: Ints) -> Ints:
    """Return (n, 6, 6): the three rotations of a round, followed by the tournament's shuffle."""
    off, gap = matrix[:, _P, _Q], matrix[:, _Q, _Q] - matrix[:, _P, _P]
    index = np.clip(_log(gap) - _log(off) + spec.ROTATION_ORIGIN, 0, spec.ROTATIONS - 1)
    cosine, sine = np.moveaxis(tables.rotation()[index], -1, 0)
    sine = np.where((off < 0) != (gap < 0), -sine, sine)
    turn = np.zeros_like(matrix)
    turn[:, _P, _DESTINATION[_P]] = turn[:, _Q, _DESTINATION[_Q]] = cosine
    turn[:, _P, _DESTINATION[_Q]] = sine
    turn[:, _Q, _DESTINATION[_P]] = -sine
    return turn


def _turn_rows(rows: Ints, turn: Ints) -> Ints:
    return (rows @ turn + (1 << spec.SINE.frac - 1)) >> spec.SINE.frac


def jacobi(matrix: Ints, vector: spec.Format) -> tuple[Ints, Ints]:
    """Return (n, 6) eigenvalues in no order, and (n, 6, 6) eigenvectors as columns."""
    vectors = np.broadcast_to(np.eye(spec.SUBARRAY, dtype=np.int64) << vector.frac, matrix.shape)
    for _ in range(spec.JACOBI_ROUNDS):
        turn = _rotations(matrix)
        columns = _turn_rows(matrix, turn).transpose(0, 2, 1)
        matrix = _turn_rows(columns, turn).transpose(0, 2, 1)
        vectors = _turn_rows(vectors, turn)
    return np.einsum("nii->ni", matrix), vectors
