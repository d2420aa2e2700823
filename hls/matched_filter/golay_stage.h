// The Golay recursion, on LANES complex samples a clock. Each stage grows one bit.
//   a'[n] = a[n] + WEIGHT b[n - DELAY]
//   b'[n] = a[n] - WEIGHT b[n - DELAY]
#pragma once

#include "delay_line.h"
#include "matched_filter.h"

namespace beamscout {

// Numbers in a beat: I and Q in turn, earliest first.
constexpr int PARTS = 2 * LANES;

// Seven stages correlate with Ga128 and Gb128, and an eighth makes u and v of them. The standard's
// weights multiply to 1, so each can move from a to the delayed b.
constexpr int STAGES = 8;
constexpr int golay_delay(int stage) { return stage < 7 ? GOLAY_DELAYS[stage] : 128; }
constexpr int golay_weight(int stage) { return stage < 7 ? GOLAY_WEIGHTS[stage] : 1; }

template <int STAGE> using stage_t = ap_int<SAMPLE_BITS + STAGE>;

template <int STAGE>
void golay_stage(const stage_t<STAGE> a[PARTS], const stage_t<STAGE> b[PARTS],
                 stage_t<STAGE + 1> next_a[PARTS], stage_t<STAGE + 1> next_b[PARTS]) {
#pragma HLS inline
    constexpr int DELAY = golay_delay(STAGE), WEIGHT = golay_weight(STAGE);
    // A delay of less than a beat holds only the last lanes back; the others move across.
    constexpr int HELD = DELAY < LANES ? 2 * DELAY : PARTS;
    stage_t<STAGE> newest[HELD], held[HELD];
#pragma HLS array_partition variable = newest type = complete
#pragma HLS array_partition variable = held type = complete
    for (int i = 0; i < HELD; ++i) {
#pragma HLS unroll
        newest[i] = b[PARTS - HELD + i];
    }
    delay_line<STAGE, (DELAY + LANES - 1) / LANES, HELD>(newest, held);
    for (int i = 0; i < PARTS; ++i) {
#pragma HLS unroll
        const stage_t<STAGE> late = i < HELD ? held[i] : b[i - HELD];
        const stage_t<STAGE + 1> sum = a[i] + late, difference = a[i] - late;
        next_a[i] = WEIGHT > 0 ? sum : difference;
        next_b[i] = WEIGHT > 0 ? difference : sum;
    }
}

// The first COUNT stages.
template <int COUNT>
void golay_stages(const sample_t x[PARTS], stage_t<COUNT> a[PARTS], stage_t<COUNT> b[PARTS]) {
#pragma HLS inline
    stage_t<COUNT - 1> earlier_a[PARTS], earlier_b[PARTS];
#pragma HLS array_partition variable = earlier_a type = complete
#pragma HLS array_partition variable = earlier_b type = complete
    golay_stages<COUNT - 1>(x, earlier_a, earlier_b);
    golay_stage<COUNT - 1>(earlier_a, earlier_b, a, b);
}

template <>
inline void golay_stages<1>(const sample_t x[PARTS], stage_t<1> a[PARTS], stage_t<1> b[PARTS]) {
#pragma HLS inline
    golay_stage<0>(x, x, a, b);
}

} // namespace beamscout
