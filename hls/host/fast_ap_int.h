// Two short cuts through AMD's model of ap_int, which the hls back end includes before any kernel.
// They change no result. The testbenches use AMD's headers as they are.
#pragma once

#if !__has_include(<ap_axi_sdata.h>) // Vitis's own headers change from release to release
#include <ap_int.h>
#include <type_traits>

// The model wraps each result to its width in a volatile member, so every temporary goes through
// memory. This does the same without `volatile`, as the headers of Vitis 2025.1 do.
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

// The model widens both factors to the product's width, and so multiplies in several words.
template <int A, int B>
std::enable_if_t<A + B <= 64, ap_int<A + B>> operator*(const ap_int<A> &a, const ap_int<B> &b) {
    return a.to_int64() * b.to_int64();
}
#endif
