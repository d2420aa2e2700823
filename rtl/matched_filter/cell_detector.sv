// Stores each beam's pair sums and, while the next beam fills the other bank, finds its strongest
// cells and sends them out. At 8 lanes a beam is finished in about a quarter of its own length.
module cell_detector
  import beamscout_pkg::*;
#(
    parameter  int LANES     = DEFAULT_LANES,
    localparam int PAIR_BITS = $clog2(MAX_PAIRS),
    localparam int BEAM_BITS = $clog2(MAX_BEAMS)
) (
    input  logic                                   clk_i,
    input  logic                                   rst_i,
    input  logic [                  BEAM_BITS-1:0] last_beam_i,
    input  logic [                  PAIR_BITS-1:0] last_pair_i,
    input  threshold_t                             threshold_i,
    input  contrast_t                              contrast_i,
    input  logic                                   valid_i,      // only into a bank that is free
    input  logic [2*LANES-1:0][SLOW_TIME_BITS-1:0] sums_i,
    output logic                                   bank_freed_o, // pulse
    output logic                                   out_valid_o,
    input  logic                                   out_ready_i,
    output logic [                           63:0] out_data_o,
    output logic                                   out_last_o
);
  localparam int ROWS = CELLS / LANES, ROW_BITS = $clog2(ROWS), INDEX_BITS = $clog2(CELLS);
  localparam int QUEUE = 16, PAD = 32 - SLOW_TIME_BITS;
  typedef logic [POWER_BITS+THRESHOLD_BITS-1:0] limit_t;
  typedef enum logic [2:0] {WAIT, SCAN, PICK, TEST, HEADER, PAIRS, FINISH} state_e;

  state_e state_q;
  logic [BEAM_BITS-1:0] beam_q;
  logic [$clog2(CELLS_PER_BEAM):0] rank_q;
  logic [INDEX_BITS-1:0] index_q;
  logic [PAIR_BITS-1:0] pair_q;

  // The store: two banks of [pair][row].
  logic [2*LANES-1:0][SLOW_TIME_BITS-1:0] store[2*MAX_PAIRS*ROWS], fetched_q, row_q;
  logic [PAIR_BITS-1:0] write_pair_q, scan_pair;
  logic [ROW_BITS-1:0] write_row_q, scan_row;
  logic [PAIR_BITS+ROW_BITS-1:0] address;
  logic write_bank_q, read_bank_q;
  logic [1:0] full_q;

  assign address = state_q == SCAN ? {scan_pair, scan_row} : {pair_q, index_q[INDEX_BITS-1-:ROW_BITS]};

  always_ff @(posedge clk_i) begin
    if (valid_i) store[{write_bank_q, write_pair_q, write_row_q}] <= sums_i;
    fetched_q <= store[{read_bank_q, address}];
    row_q <= fetched_q;
  end

  always_ff @(posedge clk_i) begin
    if (valid_i) begin
      bank_is_free : assert (rst_i || !full_q[write_bank_q]);
      write_row_q <= write_row_q + 1'b1;
      if (write_row_q == '1) write_pair_q <= write_pair_q + 1'b1;
      if (write_row_q == '1 && write_pair_q == last_pair_i)
        {full_q[write_bank_q], write_bank_q, write_pair_q} <= {1'b1, !write_bank_q, PAIR_BITS'(0)};
    end
    if (bank_freed_o) {full_q[read_bank_q], read_bank_q} <= {1'b0, !read_bank_q};
    if (rst_i) {write_row_q, write_pair_q, write_bank_q, read_bank_q, full_q} <= '0;
  end

  // The scan. The list has one spare place, which shows whether a peak was dropped.
  logic start_scan, scanned, is_peak, found_all;
  logic [INDEX_BITS-1:0] peak_index, indices[CELLS_PER_BEAM+1];
  power_t power, peak_power, noise, powers[CELLS_PER_BEAM+1];

  assign start_scan = state_q == WAIT && full_q[read_bank_q];

  power_scan #(.LANES(LANES)) u_scan (
      .clk_i, .rst_i, .start_i(start_scan), .last_pair_i, .pair_o(scan_pair), .row_o(scan_row),
      .sums_i(row_q), .valid_o(scanned), .power_o(power)
  );
  peak_finder u_finder (
      .clk_i, .rst_i, .contrast_i, .valid_i(scanned), .power_i(power), .peak_o(is_peak),
      .index_o(peak_index), .power_o(peak_power), .done_o(found_all), .floor_o(noise)
  );
  peak_list #(.KEEP(CELLS_PER_BEAM + 1)) u_list (
      .clk_i, .clear_i(start_scan), .insert_i(is_peak), .index_i(peak_index), .power_i(peak_power),
      .index_o(indices), .power_o(powers)
  );

  // The report. The CFAR threshold is known only now, which is soon enough: it cuts the list short.
  limit_t product_q, limit_q;
  power_t candidate_q;
  logic dropped_q, room, sweep_ends;
  logic [$clog2(QUEUE):0] queued;

  assign room = 32'(queued) < QUEUE - 4;  // for the words on their way through the store
  assign sweep_ends = beam_q == last_beam_i;
  assign bank_freed_o = state_q == FINISH && room;

  always_ff @(posedge clk_i) begin
    product_q <= limit_t'(noise) * limit_t'(threshold_i);
    limit_q   <= product_q >> THRESHOLD_FRAC;
    dropped_q <= limit_t'(powers[CELLS_PER_BEAM]) > limit_q;
    unique case (state_q)
      WAIT: if (start_scan) {state_q, rank_q} <= {SCAN, $bits(rank_q)'(0)};
      SCAN: if (found_all) state_q <= PICK;
      PICK: begin
        {index_q, candidate_q} <= {indices[rank_q], powers[rank_q]};
        state_q <= 32'(rank_q) == CELLS_PER_BEAM ? FINISH : TEST;
        rank_q <= rank_q + 1'b1;
      end
      TEST: state_q <= limit_t'(candidate_q) > limit_q ? HEADER : FINISH;
      HEADER: if (room) {state_q, pair_q} <= {PAIRS, PAIR_BITS'(0)};
      PAIRS:
      if (room) begin
        pair_q <= pair_q + 1'b1;
        if (pair_q == last_pair_i) state_q <= PICK;
      end
      default:
      if (room) begin
        beam_q  <= sweep_ends ? '0 : beam_q + 1'b1;
        state_q <= WAIT;
      end
    endcase
    if (rst_i) {state_q, beam_q} <= {WAIT, BEAM_BITS'(0)};
  end

  // Each word waits for the store's two clocks, whether it needs the store or not.
  typedef struct packed {
    logic header, pair, trailer;
    logic [INDEX_BITS-1:0] lane;
  } tag_t;
  tag_t [1:0] tags_q;
  logic [63:0] word;
  logic unused_ready;

  always_ff @(posedge clk_i) begin
    tags_q[0] <= '{
        header: state_q == HEADER && room,
        pair: state_q == PAIRS && room,
        trailer: bank_freed_o && sweep_ends,
        lane: index_q & INDEX_BITS'(LANES - 1)
    };
    tags_q[1] <= tags_q[0];
    if (rst_i) tags_q <= '0;
  end

  always_comb begin
    word = header_word_t'{last: 1'b1, default: '0};
    if (tags_q[1].header)
      word = header_word_t'{
          last: 1'b0, dropped: dropped_q, beam: (52 - POWER_BITS)'(beam_q),
          delay: 10'(index_q) + 1'b1, noise: noise
      };
    for (int lane = 0; lane < LANES; lane++)
      if (tags_q[1].pair && 32'(tags_q[1].lane) == lane)
        word = {row_q[2*lane+1], PAD'(0), row_q[2*lane], PAD'(0)};
  end

  axis_fifo #(.WIDTH(65), .DEPTH(QUEUE)) u_queue (
      .clk_i, .rst_i,
      .in_valid_i(tags_q[1].header || tags_q[1].pair || tags_q[1].trailer),
      .in_ready_o(unused_ready), .in_data_i({tags_q[1].trailer, word}),
      .out_valid_o, .out_ready_i, .out_data_o({out_last_o, out_data_o}), .stored_o(queued)
  );
endmodule
