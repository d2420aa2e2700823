// Stores each beam's pair sums and, while the next beam fills the other bank, finds its strongest
// cells and sends them out.
#pragma once

#include "peak_finder.h"

namespace beamscout {

// Fills a bank with a beam, and with each cell's power summed over the pairs.
inline void power_scan(hls::stream<SumRow> &sums, pairs_t pairs,
                       slow_time_t store[MAX_PAIRS][ROWS][PARTS], power_t power[ROWS][LANES]) {
#pragma HLS inline off
    power_t totals[ROWS][LANES];
#pragma HLS array_partition variable = totals type = complete dim = 2
#pragma HLS bind_storage variable = totals type = ram_s2p impl = lutram
    constexpr int MOST_ROWS = MAX_PAIRS * ROWS;
    const ap_uint<clog2(MOST_ROWS + 1)> rows = pairs * ROWS;
accumulate:
    for (unsigned count = 0; count < rows; ++count) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = ROWS max = MOST_ROWS
// A row comes round again after ROWS clocks, long after it was written.
#pragma HLS dependence variable = totals inter false
        const unsigned pair = count / ROWS, row = count % ROWS;
        const SumRow sum = sums.read();
        for (int lane = 0; lane < LANES; ++lane) {
#pragma HLS unroll
            const slow_time_t i = sum.parts[2 * lane], q = sum.parts[2 * lane + 1];
            const power_t total = (pair == 0 ? power_t(0) : totals[row][lane]) + (i * i + q * q);
            store[pair][row][2 * lane] = i;
            store[pair][row][2 * lane + 1] = q;
            totals[row][lane] = total;
            power[row][lane] = total;
        }
    }
}

inline void report_beam(const slow_time_t store[MAX_PAIRS][ROWS][PARTS],
                        const power_t power[ROWS][LANES], int beam, int beams, pairs_t pairs,
                        threshold_t threshold, contrast_t contrast, word_stream_t &cells) {
#pragma HLS inline off
    index_t indices[KEEP];
    power_t powers[KEEP];
#pragma HLS array_partition variable = indices type = complete
#pragma HLS array_partition variable = powers type = complete
    const power_t noise = peak_finder(power, contrast, indices, powers);

    // The CFAR threshold is known only now, which is soon enough: it cuts the list short.
    const ap_uint<POWER_BITS + THRESHOLD_BITS> limit = (noise * threshold) >> THRESHOLD_FRAC;
    header_word_t header;
    header.noise = noise;
    header.beam = beam;
    header.dropped = powers[CELLS_PER_BEAM] > limit;
report:
    for (int rank = 0; rank < CELLS_PER_BEAM && powers[rank] > limit; ++rank) {
#pragma HLS pipeline off
#pragma HLS loop_tripcount min = 0 max = CELLS_PER_BEAM
        const unsigned index = indices[rank], row = index / LANES, lane = index % LANES;
        header.delay = index + 1;
        send(cells, header.pack(), false);
    send_pairs:
        for (pairs_t pair = 0; pair < pairs; ++pair) {
#pragma HLS pipeline II = 1
#pragma HLS loop_tripcount min = 1 max = MAX_PAIRS
            const slow_time_t i = store[pair][row][2 * lane], q = store[pair][row][2 * lane + 1];
            send(cells, pair_word(i, q), false);
        }
    }
    if (beam == beams - 1)
        send(cells, trailer_word(), true);
}

// The two arrays become ping-pong buffers.
inline void cell_detector(hls::stream<SumRow> &sums, int beams, pairs_t pairs,
                          threshold_t threshold, contrast_t contrast, word_stream_t &cells) {
#pragma HLS inline off
each_beam:
    for (int beam = 0; beam < beams; ++beam) {
#pragma HLS dataflow
#pragma HLS loop_tripcount min = 1 max = MAX_BEAMS
        slow_time_t store[MAX_PAIRS][ROWS][PARTS];
        power_t power[ROWS][LANES];
#pragma HLS array_partition variable = store type = complete dim = 3
#pragma HLS array_partition variable = power type = complete dim = 2
        power_scan(sums, pairs, store, power);
        report_beam(store, power, beam, beams, pairs, threshold, contrast, cells);
    }
}

} // namespace beamscout
