// Scans the steering vector's power in the noise subspace, for one target and for two at once, and
// keeps the deepest local minima. Summing the noise subspace avoids 1 - |signal|^2, which cancels.
#pragma once

#include "beamscout_tables.h"
#include "music_types.h"

namespace beamscout {

// A sum of squared projections. The steering vector's own power is 3/4, so it stays under 1.
typedef ap_uint<2 * PROJECTION_FRAC> null_t;
typedef ap_uint<clog2(SUBARRAY)> column_t;

// A local minimum, and how far its two neighbours lie above it.
struct Minimum {
    bool found = false;
    ap_int<clog2(GRID)> index = 0;
    null_t depth = 0, fall = 0, rise = 0;
};

// Keeps a scan's two deepest minima, the earlier of equals first.
struct NullTracker {
    null_t before = 0, previous = 0;
    Minimum deepest, next;

    // Takes the point after `index`, and so tests `index`.
    void take(null_t value, int index, bool counts) {
#pragma HLS inline
        Minimum minimum;
        minimum.found = counts && previous < before && previous <= value;
        minimum.index = index;
        minimum.depth = previous;
        minimum.fall = before - previous;
        minimum.rise = value - previous;
        if (minimum.found && (!deepest.found || previous < deepest.depth)) {
            next = deepest;
            deepest = minimum;
        } else if (minimum.found && (!next.found || previous < next.depth)) {
            next = minimum;
        }
        before = previous;
        previous = value;
    }
};

// `first` and `second` are the columns of the two largest eigenvalues.
inline void null_spectrum(const vector_t vectors[SUBARRAY][SUBARRAY], column_t first,
                          column_t second, music_span_t span, NullTracker &lone,
                          NullTracker &both) {
#pragma HLS inline
    constexpr int DROP = STEERING_FRAC + VECTOR_FRAC - PROJECTION_FRAC;
// The grid wraps round, so the scan takes in one more point at each end. Three clocks a point let
// the taps share multipliers.
scan:
    for (int point = -1; point <= GRID; ++point) {
#pragma HLS pipeline II = 3
        steering_t steering[SUBARRAY];
#pragma HLS array_partition variable = steering type = complete
        for (int k = 0; k < HALF; ++k) {
#pragma HLS unroll
            const int address = 4 * (point & (GRID - 1)) + k;
            steering[k] = STEERING_ROM[address][0];
            steering[HALF + k] = STEERING_ROM[address][1];
        }
        null_t one = 0, two = 0;
        for (int j = 0; j < SUBARRAY; ++j) {
#pragma HLS unroll
            // A projection is under 1, so the bits above it never matter.
            ap_int<DROP + PROJECTION_BITS> sum = 0;
            for (int k = 0; k < SUBARRAY; ++k) {
#pragma HLS unroll
                sum += vectors[k][j] * steering[k];
            }
            const projection_t projection = sum >> DROP;
            const null_t square = projection * projection;
            one += j == first ? null_t(0) : square;
            two += j == first || j == second ? null_t(0) : square;
        }
        const int index = point - 1 - GRID / 2, reach = span;
        const bool counts = point > 0 && index >= -reach && index <= reach;
        lone.take(one, index, counts);
        both.take(two, index, counts);
    }
}

} // namespace beamscout
