// Eigen-decomposition of a real symmetric 6 x 6 matrix by parallel Jacobi rotations.
#pragma once

#include "beamscout_tables.h"
#include "music_types.h"

namespace beamscout {

typedef ap_int<MATRIX_BITS + 1> gap_t;
typedef ap_int<clog2((MATRIX_BITS + 1) * LOG_STEPS + ROTATION_ORIGIN + ROTATIONS) + 1> log_t;

// log2 of the magnitude, in steps of 1 / LOG_STEPS.
inline log_t coarse_log(gap_t value) {
#pragma HLS inline
    const ap_uint<MATRIX_BITS + 1> magnitude = value < 0 ? gap_t(-value) : value;
    const auto octave = octave_of(magnitude);
    return octave * LOG_STEPS + LOG_MANTISSA[mantissa_of<LOG_MANTISSA_BITS>(magnitude, octave)];
}

// The rotation that nearly zeroes a_pq, with no divider or root: tan 2 theta = 2 a_pq / (a_qq -
// a_pp) is looked up by the difference of two coarse logarithms.
inline void jacobi_angle(matrix_t pp, matrix_t qq, matrix_t pq, sine_t &cosine, sine_t &sine) {
#pragma HLS inline
    const gap_t gap = qq - pp;
    const log_t ratio = coarse_log(gap) - coarse_log(pq) + ROTATION_ORIGIN;
    const int index = ratio < 0 ? 0 : ratio >= ROTATIONS ? ROTATIONS - 1 : ratio.to_int();
    const sine_t size = ROTATION_ROM[index][1];
    cosine = ROTATION_ROM[index][0];
    sine = (gap < 0) != (pq < 0) ? sine_t(-size) : size;
}

// Turns row r's three pairs of entries, each by its own angle, and reorders them for the next
// round. `turned` may be `rows`.
template <class T>
void jacobi_rotator(const T rows[SUBARRAY][SUBARRAY], int r, const sine_t cosines[HALF],
                    const sine_t sines[HALF], T turned[SUBARRAY][SUBARRAY]) {
#pragma HLS inline
    typedef ap_int<T::width + SINE_FRAC> product_t;
    T row[SUBARRAY];
#pragma HLS array_partition variable = row type = complete
    for (int j = 0; j < SUBARRAY; ++j) {
#pragma HLS unroll
        row[j] = rows[r][j];
    }
    for (int i = 0; i < SUBARRAY; ++i) {
#pragma HLS unroll
        const int from = TOURNAMENT[i];
        const product_t own = row[from] * cosines[from / 2] + (1 << SINE_FRAC >> 1);
        const product_t other = row[from ^ 1] * sines[from / 2];
        turned[r][i] =
            (from % 2 == 0 ? product_t(own - other) : product_t(own + other)) >> SINE_FRAC;
    }
}

// Turns the matrix's rows and transposes it, so that a second pass turns its columns.
inline void jacobi_pass(const sine_t cosines[HALF], const sine_t sines[HALF], bool with_vectors,
                        matrix_t matrix[SUBARRAY][SUBARRAY], vector_t vectors[SUBARRAY][SUBARRAY]) {
#pragma HLS inline
    matrix_t turned[SUBARRAY][SUBARRAY];
#pragma HLS array_partition variable = turned type = complete dim = 0
turn:
    for (int r = 0; r < SUBARRAY; ++r) {
#pragma HLS pipeline II = 1
// Each clock reads and writes a row of its own.
#pragma HLS dependence variable = vectors inter false
        jacobi_rotator(matrix, r, cosines, sines, turned);
        if (with_vectors)
            jacobi_rotator(vectors, r, cosines, sines, vectors);
    }
    for (int n = 0; n < SUBARRAY * SUBARRAY; ++n) {
#pragma HLS unroll
        matrix[n / SUBARRAY][n % SUBARRAY] = turned[n % SUBARRAY][n / SUBARRAY];
    }
}

inline void jacobi(hls::stream<MatrixRow> &rows, hls::stream<EigenRow> &eigen) {
#pragma HLS inline
    matrix_t matrix[SUBARRAY][SUBARRAY];
    vector_t vectors[SUBARRAY][SUBARRAY];
    sine_t cosines[HALF], sines[HALF];
#pragma HLS array_partition variable = matrix type = complete dim = 0
#pragma HLS array_partition variable = vectors type = complete dim = 2
#pragma HLS bind_storage variable = vectors type = ram_s2p impl = lutram
#pragma HLS array_partition variable = cosines type = complete
#pragma HLS array_partition variable = sines type = complete
load_matrix:
    for (int r = 0; r < SUBARRAY; ++r) {
#pragma HLS pipeline II = 1
        const MatrixRow row = rows.read();
        for (int j = 0; j < SUBARRAY; ++j) {
#pragma HLS unroll
            matrix[r][j] = row.entries[j];
            vectors[r][j] = j == r ? 1 << VECTOR_FRAC : 0;
        }
    }
// Left to itself, Vitis would pipeline these short loops and so unroll all that is inside them.
each_round:
    for (int round = 0; round < JACOBI_ROUNDS; ++round) {
#pragma HLS pipeline off
    angles:
        for (int k = 0; k < HALF; ++k) {
#pragma HLS pipeline II = 1
            const int p = 2 * k, q = p + 1;
            jacobi_angle(matrix[p][p], matrix[q][q], matrix[p][q], cosines[k], sines[k]);
        }
    each_pass:
        for (int pass = 0; pass < 2; ++pass) {
#pragma HLS pipeline off
#pragma HLS loop_flatten off
            jacobi_pass(cosines, sines, pass == 0, matrix, vectors);
        }
    }
unload:
    for (int r = 0; r < SUBARRAY; ++r) {
#pragma HLS pipeline II = 1
        EigenRow row;
        row.value = matrix[r][r];
        for (int j = 0; j < SUBARRAY; ++j) {
#pragma HLS unroll
            row.entries[j] = vectors[r][j];
        }
        eigen.write(row);
    }
}

} // namespace beamscout
