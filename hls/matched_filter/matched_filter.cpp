#include "matched_filter.h"

#include "cell_detector.h"
#include "pair_correlator.h"

using namespace beamscout;

static register_word_t matched_filter_status = 0;

static void filter_sweep(sample_stream_t &samples, word_stream_t &cells, int beams, pairs_t pairs,
                         threshold_t threshold, contrast_t contrast, errors_t &errors) {
#pragma HLS dataflow
    hls::stream<SumRow> sums("sums");
#pragma HLS stream variable = sums depth = 4
    pair_correlator(samples, beams, pairs, sums, errors);
    cell_detector(sums, beams, pairs, threshold, contrast, cells);
}

void matched_filter(sample_stream_t &samples, word_stream_t &cells, register_word_t command,
                    register_word_t &status, register_word_t &identity, register_word_t &build,
                    matched_filter_beams_t beams, matched_filter_pairs_t pairs,
                    threshold_t threshold, contrast_t contrast) {
#pragma HLS interface mode = axis port = samples
#pragma HLS interface mode = axis port = cells
    MATCHED_FILTER_REGISTERS;
#pragma HLS reset variable = matched_filter_status

    errors_t errors = ERROR_BAD_COMMAND;
    if (matched_filter_accepts(command, beams, pairs))
        filter_sweep(samples, cells, beams, pairs, threshold, contrast, errors);
    finish_job<MATCHED_FILTER_CODE, LANES, MAX_PAIRS>(command, errors, 0, matched_filter_status,
                                                      status, identity, build);
}
