// Takes a beam's powers, one a clock. Keeps the strongest of the local maxima that stand out from
// the quieter of their two sides, and finds the noise floor.
#pragma once

#include "pair_correlator.h"

namespace beamscout {

// The list has one spare place, which shows whether a peak was dropped.
constexpr int KEEP = CELLS_PER_BEAM + 1;
typedef ap_uint<clog2(CELLS)> index_t;

// Keeps the list in order, the earlier of equals first. An empty place has power 0.
inline void peak_list(index_t index, power_t power, index_t indices[KEEP], power_t powers[KEEP]) {
#pragma HLS inline
    for (int i = KEEP - 1; i >= 0; --i) {
#pragma HLS unroll
        const int above = i == 0 ? 0 : i - 1;
        const bool pushed_down = i != 0 && power > powers[above];
        if (power > powers[i]) {
            indices[i] = pushed_down ? indices[above] : index;
            powers[i] = pushed_down ? powers[above] : power;
        }
    }
}

// Returns the noise floor.
inline power_t peak_finder(const power_t power[ROWS][LANES], contrast_t contrast,
                           index_t indices[KEEP], power_t powers[KEEP]) {
#pragma HLS inline
    constexpr int REACH = GUARD_CELLS + REFERENCE_CELLS, OLDEST = 2 * REACH;
    constexpr int SIDE_SHIFT = clog2(REFERENCE_CELLS), BLOCK_SHIFT = clog2(FLOOR_BLOCK);
    typedef ap_uint<POWER_BITS + SIDE_SHIFT> side_t;
    typedef ap_uint<POWER_BITS + BLOCK_SHIFT> block_t;

    power_t history[OLDEST + 1];
#pragma HLS array_partition variable = history type = complete
    for (int i = 0; i <= OLDEST; ++i) {
#pragma HLS unroll
        history[i] = 0;
    }
    for (int i = 0; i < KEEP; ++i) {
#pragma HLS unroll
        indices[i] = 0;
        powers[i] = 0;
    }
    side_t near_side = 0, far_side = 0;
    block_t block = 0, quietest = -1;

// The window slides on past the last cell, until the cell before that has been its centre.
slide:
    for (unsigned newest = 0; newest < CELLS + REACH - 1; ++newest) {
#pragma HLS pipeline II = 1
        const bool inside = newest < CELLS;
        const power_t entering = inside ? power[newest / LANES][newest % LANES] : power_t(0);
        far_side += entering - history[REFERENCE_CELLS - 1];
        near_side += history[OLDEST - REFERENCE_CELLS] - history[OLDEST];
        for (int i = OLDEST; i > 0; --i) {
#pragma HLS unroll
            history[i] = history[i - 1];
        }
        history[0] = entering;

        block = (newest % FLOOR_BLOCK == 0 ? block_t(0) : block) + entering;
        if (newest % FLOOR_BLOCK == FLOOR_BLOCK - 1 && block < quietest)
            quietest = block;

        const power_t centre = history[REACH];
        const bool near_is_quieter = newest >= OLDEST && (!inside || near_side < far_side);
        const power_t side = (near_is_quieter ? near_side : far_side) >> SIDE_SHIFT;
        if (newest > REACH && centre > history[REACH + 1] && centre >= history[REACH - 1] &&
            centre > (side * contrast) >> CONTRAST_FRAC)
            peak_list(newest - REACH, centre, indices, powers);
    }
    const power_t floor = quietest >> BLOCK_SHIFT;
    return floor < LEAST_FLOOR ? power_t(LEAST_FLOOR) : floor;
}

} // namespace beamscout
