// The words that pass between the radar kernels.
#pragma once

#include "arithmetic.h"
#include "axis.h"
#include "beamscout_spec.h"

namespace beamscout {

typedef ap_uint<clog2(MAX_PAIRS + 1)> pairs_t;

// Both parts of a pair sum are aligned to the top of their fields.
constexpr int PAIR_PAD = decltype(pair_word_t::i)::width - SLOW_TIME_BITS;

inline word_t pair_word(slow_time_t i, slow_time_t q) {
#pragma HLS inline
    pair_word_t pair;
    pair.i = i;
    pair.q = q;
    pair.i <<= PAIR_PAD;
    pair.q <<= PAIR_PAD;
    return pair.pack();
}

inline word_t trailer_word() {
#pragma HLS inline
    header_word_t trailer;
    trailer.last = 1;
    return trailer.pack();
}

} // namespace beamscout
