// Finds the best arm of a range from each arm's mean and 1 / sqrt(n), PARALLEL arms a clock.
#pragma once

#include "arithmetic.h"
#include "beamscout_spec.h"

#ifndef BEAMSCOUT_PARALLEL
#define BEAMSCOUT_PARALLEL DEFAULT_PARALLEL
#endif

namespace beamscout {

constexpr int PARALLEL = BEAMSCOUT_PARALLEL, ARM_ROWS = UCB_ARMS / PARALLEL;
static_assert(PARALLEL <= 16 && PARALLEL == 1 << clog2(PARALLEL),
              "PARALLEL must be 1, 2, 4, 8 or 16");

typedef ap_uint<clog2(UCB_ARMS)> arm_t;
// scale * sqrt(ln t)
typedef ap_uint<SCALE_BITS + ROOT_LOG_BITS - SCALE_FRAC> gain_t;

struct Terms {
    reward_t mean;
    inverse_root_t root;
    bool tried;
};

// Returns whether any arm is enabled. If none is, `chosen` is 0.
inline bool arm_scan(const Terms terms[ARM_ROWS][PARALLEL], arm_t first, arm_t last,
                     const ucb_enable_t &enable, gain_t gain, arm_t &chosen) {
#pragma HLS inline
    constexpr int MEAN_SHIFT = ROOT_LOG_FRAC + INVERSE_ROOT_FRAC - REWARD_FRAC;
    constexpr int QUALITY_BITS = gain_t::width + INVERSE_ROOT_BITS;
    typedef ap_uint<QUALITY_BITS> quality_t;
    // One unsigned comparison of keys ranks the enabled over the rest, then the untried, then by
    // quality. The untried all tie.
    typedef ap_uint<QUALITY_BITS + 2> rank_key_t;
    const rank_key_t tried = rank_key_t(2) << QUALITY_BITS, untried = rank_key_t(3) << QUALITY_BITS;

    rank_key_t best = 0;
    chosen = 0;
each_row:
    for (unsigned row = first.to_uint() / PARALLEL; row <= last.to_uint() / PARALLEL; ++row) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 1 max = ARM_ROWS
        // Node n is the better of 2 n and 2 n + 1.
        rank_key_t keys[2 * PARALLEL];
        arm_t arms[2 * PARALLEL];
#pragma HLS array_partition variable = keys type = complete
#pragma HLS array_partition variable = arms type = complete
        for (int lane = 0; lane < PARALLEL; ++lane) {
#pragma HLS unroll
            const arm_t arm = row * PARALLEL + lane;
            const Terms own = terms[row][lane];
            const quality_t quality = gain * own.root + (quality_t(own.mean) << MEAN_SHIFT);
            const rank_key_t key = own.tried ? rank_key_t(tried | quality) : untried;
            const bool enabled = enable.test(arm) && arm >= first && arm <= last;
            keys[PARALLEL + lane] = enabled ? key : rank_key_t(0);
            arms[PARALLEL + lane] = arm;
        }
        for (int n = PARALLEL - 1; n >= 1; --n) {
#pragma HLS unroll
            const bool right = keys[2 * n + 1] > keys[2 * n];
            keys[n] = right ? keys[2 * n + 1] : keys[2 * n];
            arms[n] = right ? arms[2 * n + 1] : arms[2 * n];
        }
        if (keys[1] > best) {
            best = keys[1];
            chosen = arms[1];
        }
    }
    return best != 0;
}

} // namespace beamscout
