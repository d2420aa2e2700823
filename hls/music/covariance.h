// Takes a cell's pair sums; gives the six rows of its smoothed covariance, made real.
//
// The cell is shifted up to fill the word. Each window of six pairs is folded about its centre into
// sums u and differences d, and the matrix is the sum of Re(z z^H) for z = [u, -j d]. That equals
// forward-backward averaging under a unitary transform.
#pragma once

#include "music_types.h"

namespace beamscout {

// A window gives two real vectors: z's real and imaginary parts.
constexpr int MAX_FOLDS = 2 * (MAX_PAIRS - SUBARRAY + 1);

// A negative number's complement needs as many bits as that number does.
inline ap_uint<SLOW_TIME_FRAC> ones_magnitude(slow_time_t x) {
#pragma HLS inline
    return x < 0 ? slow_time_t(~x) : x;
}

inline void fold_windows(const slow_time_t i[MAX_PAIRS], const slow_time_t q[MAX_PAIRS],
                         pairs_t pairs, shift_t shift, slow_time_t z[MAX_FOLDS][SUBARRAY]) {
#pragma HLS inline
    slow_time_t window_i[SUBARRAY], window_q[SUBARRAY];
#pragma HLS array_partition variable = window_i type = complete
#pragma HLS array_partition variable = window_q type = complete
fold:
    for (pairs_t pair = 0; pair < pairs; ++pair) {
#pragma HLS pipeline II = 2
#pragma HLS loop_tripcount min = SUBARRAY max = MAX_PAIRS
        for (int tap = 0; tap < SUBARRAY - 1; ++tap) {
#pragma HLS unroll
            window_i[tap] = window_i[tap + 1];
            window_q[tap] = window_q[tap + 1];
        }
        // Halved, so that two can be added.
        window_i[SUBARRAY - 1] = (i[pair] << shift) >> 1;
        window_q[SUBARRAY - 1] = (q[pair] << shift) >> 1;
        if (pair >= SUBARRAY - 1) {
            const int real = 2 * (pair.to_int() - (SUBARRAY - 1)), imaginary = real + 1;
            for (int k = 0; k < HALF; ++k) {
#pragma HLS unroll
                const int late = HALF + k, early = HALF - 1 - k;
                z[real][k] = window_i[late] + window_i[early];
                z[real][HALF + k] = window_q[late] - window_q[early];
                z[imaginary][k] = window_q[late] + window_q[early];
                z[imaginary][HALF + k] = window_i[early] - window_i[late];
            }
        }
    }
}

inline void covariance(const slow_time_t i[MAX_PAIRS], const slow_time_t q[MAX_PAIRS],
                       pairs_t pairs, shift_t shift, hls::stream<MatrixRow> &rows) {
#pragma HLS inline
    slow_time_t z[MAX_FOLDS][SUBARRAY];
#pragma HLS array_partition variable = z type = complete dim = 2
    fold_windows(i, q, pairs, shift, z);

    const ap_uint<clog2(MAX_FOLDS + 1)> folds = 2 * (pairs - (SUBARRAY - 1));
each_matrix_row:
    for (int row = 0; row < SUBARRAY; ++row) {
#pragma HLS pipeline off
        ap_int<PRODUCT_DROP + MATRIX_BITS> sums[SUBARRAY];
#pragma HLS array_partition variable = sums type = complete
        for (int j = 0; j < SUBARRAY; ++j) {
#pragma HLS unroll
            sums[j] = 1 << PRODUCT_DROP >> 1;
        }
    multiply:
        for (int k = 0; k < folds; ++k) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 2 max = MAX_FOLDS
            const slow_time_t pivot = z[k][row];
            for (int j = 0; j < SUBARRAY; ++j) {
#pragma HLS unroll
                sums[j] += pivot * z[k][j];
            }
        }
        MatrixRow result;
        for (int j = 0; j < SUBARRAY; ++j) {
#pragma HLS unroll
            result.entries[j] = sums[j] >> PRODUCT_DROP;
        }
        rows.write(result);
    }
}

} // namespace beamscout
