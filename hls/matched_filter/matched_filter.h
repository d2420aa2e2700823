// Echoes in, LANES complex samples a clock; each beam's strongest range cells out.
// docs/kernels/matched_filter.md is the data sheet.
#pragma once

#include "kernel_control.h"
#include "stream_words.h"

#ifndef BEAMSCOUT_LANES
#define BEAMSCOUT_LANES DEFAULT_LANES
#endif

namespace beamscout {

constexpr int LANES = BEAMSCOUT_LANES;
static_assert(LANES == 1 || LANES == 2 || LANES == 4 || LANES == 8, "LANES must be 1, 2, 4 or 8");

// A sweep comes as [beam][pulse][sample]; a sample is 16 bits of I, then 16 of Q.
typedef hls::stream<ap_axiu<32 * LANES, 0, 0, 0>> sample_stream_t;

// Whether a start with these registers takes a packet.
inline bool matched_filter_accepts(register_word_t command, matched_filter_beams_t beams,
                                   matched_filter_pairs_t pairs) {
#pragma HLS inline
    return command_word_t(command).op == OP_RUN && beams >= 1 && beams <= MAX_BEAMS && pairs >= 1 &&
           pairs <= MAX_PAIRS;
}

} // namespace beamscout

void matched_filter(beamscout::sample_stream_t &samples, beamscout::word_stream_t &cells,
                    beamscout::register_word_t command, beamscout::register_word_t &status,
                    beamscout::register_word_t &identity, beamscout::register_word_t &build,
                    beamscout::matched_filter_beams_t beams,
                    beamscout::matched_filter_pairs_t pairs, beamscout::threshold_t threshold,
                    beamscout::contrast_t contrast);
