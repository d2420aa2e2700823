// Types that music's stages share.
#pragma once

#include "music.h"

namespace beamscout {

constexpr int HALF = SUBARRAY / 2;
// Bits dropped between a product of two pair sums and the matrix.
constexpr int PRODUCT_DROP = 2 * SLOW_TIME_FRAC - MATRIX_FRAC;

typedef ap_uint<clog2(SLOW_TIME_BITS)> shift_t;

// Goes ahead of each cell from stage to stage. One with `last` ends the job, and no cell follows.
struct Level {
    power_t noise;
    shift_t shift;
    bool last;
};

struct MatrixRow {
    matrix_t entries[SUBARRAY];
};

// Row r holds eigenvalue r, and entry r of every eigenvector.
struct EigenRow {
    matrix_t value;
    vector_t entries[SUBARRAY];
};

struct Result {
    word_t spectrum, estimate;
};

} // namespace beamscout
