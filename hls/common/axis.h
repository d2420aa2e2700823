// AXI4-Stream ports with TLAST.
#pragma once

#include <ap_int.h>
#include <hls_stream.h>

#if __has_include(<ap_axi_sdata.h>)
#include <ap_axi_sdata.h>
#else
// AMD's open headers lack this type, and only a host compiler ever sees them.
template <int WIDTH, int USER, int ID, int DEST> struct ap_axiu {
    ap_uint<WIDTH> data;
    ap_uint<WIDTH / 8> keep, strb;
    ap_uint<1> last;
};
#endif

namespace beamscout {

typedef ap_uint<64> word_t;
typedef ap_axiu<64, 0, 0, 0> word_beat_t;
typedef hls::stream<word_beat_t> word_stream_t;

inline void send(word_stream_t &port, word_t word, bool last) {
#pragma HLS inline
    word_beat_t beat;
    beat.data = word;
    beat.keep = -1;
    beat.strb = -1;
    beat.last = last;
    port.write(beat);
}

} // namespace beamscout
