// The hls back end includes this before any kernel.
//
// AMD's model wraps each result to its width in a volatile member, so every temporary of every
// operation goes through memory. This gives that one member the same effect without `volatile`.
// Vitis 2025.1 does the same. The testbenches use AMD's headers as they are.
#pragma once

#if !__has_include(<ap_axi_sdata.h>) // Vitis's own headers change from release to release
#include <ap_int.h>
#include <type_traits>

#define BEAMSCOUT_WRAP(WIDTH, SIGNED)                                                              \
    template <> inline void ap_private<WIDTH, SIGNED, true>::clearUnusedBits() volatile {          \
        ValType &value = const_cast<ValType &>(VAL);                                               \
        constexpr int SPARE = 8 * sizeof value - (WIDTH);                                          \
        value = ValType(std::make_unsigned_t<ValType>(value) << SPARE) >> SPARE;                   \
    }
#define BEAMSCOUT_WRAP_1(W) BEAMSCOUT_WRAP(W, false) BEAMSCOUT_WRAP(W, true)
#define BEAMSCOUT_WRAP_2(W) BEAMSCOUT_WRAP_1(W) BEAMSCOUT_WRAP_1(W + 1)
#define BEAMSCOUT_WRAP_4(W) BEAMSCOUT_WRAP_2(W) BEAMSCOUT_WRAP_2(W + 2)
#define BEAMSCOUT_WRAP_8(W) BEAMSCOUT_WRAP_4(W) BEAMSCOUT_WRAP_4(W + 4)
#define BEAMSCOUT_WRAP_16(W) BEAMSCOUT_WRAP_8(W) BEAMSCOUT_WRAP_8(W + 8)
#define BEAMSCOUT_WRAP_32(W) BEAMSCOUT_WRAP_16(W) BEAMSCOUT_WRAP_16(W + 16)
BEAMSCOUT_WRAP_32(1)
BEAMSCOUT_WRAP_32(33)
#endif
