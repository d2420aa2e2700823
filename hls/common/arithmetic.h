// Bit counts, and division.
#pragma once

#include <ap_int.h>

namespace beamscout {

// As SystemVerilog's $clog2.
constexpr int clog2(int n) { return n <= 1 ? 0 : 1 + clog2((n + 1) / 2); }

// The place of the leading one. 0 counts as 1.
template <int WIDTH> ap_uint<clog2(WIDTH)> octave_of(ap_uint<WIDTH> value) {
#pragma HLS inline
    value[0] = 1;
    return WIDTH - 1 - value.countLeadingZeros();
}

// The BITS bits after the leading one.
template <int BITS, int WIDTH>
ap_uint<BITS> mantissa_of(ap_uint<WIDTH> value, ap_uint<clog2(WIDTH)> octave) {
#pragma HLS inline
    return (ap_uint<WIDTH + BITS>(value) << BITS) >> octave;
}

// Restoring division of {high, low} by divisor. high must not exceed divisor; if they are equal the
// quotient saturates. Operator / would spend a clock on each bit of the whole dividend.
template <int WIDTH, int BITS>
ap_uint<BITS> divide(ap_uint<WIDTH> high, ap_uint<BITS> low, ap_uint<WIDTH> divisor) {
#pragma HLS inline
    ap_uint<WIDTH> remainder = high;
    ap_uint<BITS> quotient = 0;
    for (int bit = BITS - 1; bit >= 0; --bit) {
#pragma HLS unroll
        const ap_uint<WIDTH + 1> doubled = ap_uint<WIDTH + 1>(remainder) << 1 | low.test(bit);
        const ap_int<WIDTH + 2> trial = doubled - divisor;
        const bool fits = trial >= 0;
        remainder = fits ? ap_uint<WIDTH>(trial) : ap_uint<WIDTH>(doubled);
        quotient[bit] = fits;
    }
    return quotient;
}

} // namespace beamscout
