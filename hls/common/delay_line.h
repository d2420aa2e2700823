// N delay lines side by side, each DEPTH calls long. Give each use a TAG of its own.
// They have no reset, so no result may depend on what they hold at the start of a job.
#pragma once

#include <ap_shift_reg.h>

namespace beamscout {

template <int TAG, int DEPTH, int N, class T> void delay_line(const T in[N], T out[N]) {
#pragma HLS inline
#ifdef BEAMSCOUT_FAST_HOST
    // AMD's model moves every entry at each call, which would be most of a sweep's time.
    static T ring[DEPTH][N];
    static unsigned at;
    at = (at + 1) % DEPTH;
    for (int i = 0; i < N; ++i) {
        out[i] = ring[at][i];
        ring[at][i] = in[i];
    }
#else
    // One call's delay is a plain register; longer ones go into shift-register LUTs.
    static T held[N];
    static ap_shift_reg<T, DEPTH> lines[N];
#pragma HLS array_partition variable = held type = complete dim = 1
#pragma HLS array_partition variable = lines type = complete dim = 1
    for (int i = 0; i < N; ++i) {
#pragma HLS unroll
        out[i] = DEPTH == 1 ? held[i] : lines[i].shift(in[i], DEPTH - 1);
        held[i] = in[i];
    }
#endif
}

} // namespace beamscout
