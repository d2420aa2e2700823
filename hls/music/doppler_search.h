// From an eigen-decomposition to estimates: count the targets, find their nulls on the grid, and
// place each between grid points with a parabola.
#pragma once

#include "null_spectrum.h"

namespace beamscout {

// A parabola's vertex lies fall / (fall + rise) of a step past the midpoint before its minimum.
inline frequency_t refine(const Minimum &minimum) {
#pragma HLS inline
    const ap_uint<FINE_BITS> fine =
        divide<null_t::width + 1, FINE_BITS>(minimum.fall, 0, minimum.fall + minimum.rise);
    return (frequency_t(minimum.index) << FINE_BITS) + fine - (1 << FINE_BITS >> 1);
}

// A second target's eigenvalue stands over the noise, and over what rounding and the first target's
// walk in range can make. Both eigenvalues are positive.
inline bool stands_out(ap_uint<MATRIX_BITS - 1> first, ap_uint<MATRIX_BITS - 1> second,
                       const Level &level, const Minimum &lone, order_threshold_t order_threshold,
                       eigen_floor_t eigen_floor, walk_t walk) {
#pragma HLS inline
    constexpr int NOISE_SHIFT = PRODUCT_DROP + 2;
    typedef ap_uint<MATRIX_BITS - 1 + NOISE_SHIFT> unshifted_t;
    const unshifted_t unshifted =
        (unshifted_t(second) << NOISE_SHIFT) >> level.shift >> level.shift;
    const ap_uint<EIGEN_FLOOR_BITS + 2> ratio = eigen_floor + walk * (lone.index * lone.index);
    return unshifted > (level.noise * order_threshold) >> ORDER_THRESHOLD_FRAC &&
           second > (first * ratio) >> EIGEN_FLOOR_FRAC;
}

inline Result doppler_search(hls::stream<EigenRow> &eigen, const Level &level, music_span_t span,
                             order_threshold_t order_threshold, eigen_floor_t eigen_floor,
                             walk_t walk) {
#pragma HLS inline
    vector_t vectors[SUBARRAY][SUBARRAY];
#pragma HLS array_partition variable = vectors type = complete dim = 0
    matrix_t first = 0, second = 0;
    column_t first_column = 0, second_column = 0;
rank:
    for (int r = 0; r < SUBARRAY; ++r) {
#pragma HLS pipeline II = 1
        const EigenRow row = eigen.read();
        for (int j = 0; j < SUBARRAY; ++j) {
#pragma HLS unroll
            vectors[r][j] = row.entries[j];
        }
        if (r == 0 || row.value > first) {
            second = first;
            second_column = first_column;
            first = row.value;
            first_column = r;
        } else if (r == 1 || row.value > second) {
            second = row.value;
            second_column = r;
        }
    }

    NullTracker lone, both;
    null_spectrum(vectors, first_column, second_column, span, lone, both);
    const bool one = lone.deepest.found && first > 0;
    const bool two =
        one && second > 0 && both.next.found && both.next.depth < NULL_DEPTH &&
        stands_out(first, second, level, lone.deepest, order_threshold, eigen_floor, walk);

    estimate_word_t estimate;
    estimate.count = two ? 2 : one ? 1 : 0;
    Minimum chosen = two ? both.deepest : lone.deepest;
// A loop, so that both targets share one divider.
each_target:
    for (int target = 0; target < 2; ++target) {
#pragma HLS pipeline off
        const frequency_t frequency = refine(chosen);
        if (target == 0 && one)
            estimate.first = frequency;
        if (target == 1 && two)
            estimate.second = frequency;
        chosen = both.next;
    }

    spectrum_word_t spectrum;
    spectrum.first = first;
    spectrum.second = second;
    spectrum.shift = level.shift;
    return Result{spectrum.pack(), estimate.pack()};
}

} // namespace beamscout
