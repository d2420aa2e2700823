// Makes each job see one packet of the right length, whatever TLAST does.
// A short packet is continued with padding; the rest of a long one is read and thrown away.
#pragma once

#include "axis.h"
#include "kernel_control.h"

namespace beamscout {

template <int WIDTH> struct PacketFramer {
    typedef ap_axiu<WIDTH, 0, 0, 0> beat_t;
    bool ended = false, padded = false;

    ap_uint<WIDTH> next(hls::stream<beat_t> &port, const ap_uint<WIDTH> &pad) {
#pragma HLS inline
        padded = ended;
        if (ended)
            return pad;
        const beat_t beat = port.read();
        ended = beat.last;
        return beat.data;
    }

    // Call this after the word that should have been the packet's last.
    errors_t finish(hls::stream<beat_t> &port) {
#pragma HLS inline
        const errors_t errors = padded ? ERROR_EARLY_TLAST : ended ? 0 : ERROR_MISSING_TLAST;
    drain:
        while (!ended) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 0 max = 0
            ended = port.read().last;
        }
        return errors;
    }
};

} // namespace beamscout
