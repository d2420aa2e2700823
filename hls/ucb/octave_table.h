// A smooth function of a positive count, interpolated between 16 knots an octave.
#pragma once

#include "arithmetic.h"
#include "beamscout_spec.h"
#include "beamscout_tables.h"

namespace beamscout {

inline rom_t octave_table(const int knots[COUNT_BITS << KNOT_BITS][2], ucb_count_t count) {
#pragma HLS inline
    const auto octave = octave_of(count);
    const auto mantissa = mantissa_of<KNOT_BITS + BETWEEN_BITS>(count, octave);
    const ap_uint<BETWEEN_BITS> between = mantissa;
    const int address = (octave.to_int() << KNOT_BITS) + (mantissa.to_int() >> BETWEEN_BITS);
    const rom_t knot = knots[address][0], step = knots[address][1];
    return knot + ((step * between) >> BETWEEN_BITS);
}

} // namespace beamscout
