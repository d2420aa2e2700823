// Range cells in; each cell out again with up to two Doppler estimates.
// docs/kernels/music.md is the data sheet.
#pragma once

#include "kernel_control.h"
#include "stream_words.h"

namespace beamscout {

// Whether a start with these registers takes a packet.
inline bool music_accepts(register_word_t command, music_pairs_t pairs) {
#pragma HLS inline
    return command_word_t(command).op == OP_RUN && pairs >= SUBARRAY && pairs <= MAX_PAIRS;
}

} // namespace beamscout

void music(beamscout::word_stream_t &cells, beamscout::word_stream_t &estimates,
           beamscout::register_word_t command, beamscout::register_word_t &status,
           beamscout::register_word_t &identity, beamscout::register_word_t &build,
           beamscout::music_pairs_t pairs, beamscout::music_span_t span,
           beamscout::order_threshold_t order_threshold, beamscout::eigen_floor_t eigen_floor,
           beamscout::walk_t walk);
