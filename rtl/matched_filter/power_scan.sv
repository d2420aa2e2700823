// Reads a stored beam, and gives each cell's power summed over the pairs, nearest cell first.
// A row of LANES cells takes a clock for each pair, or LANES clocks if that is more.
module power_scan
  import beamscout_pkg::*;
#(
    parameter  int LANES    = DEFAULT_LANES,
    localparam int ROW_BITS = $clog2(CELLS / LANES),
    localparam int PAIR_BITS = $clog2(MAX_PAIRS)
) (
    input  logic                                   clk_i,
    input  logic                                   rst_i,
    input  logic                                   start_i,
    input  logic [                  PAIR_BITS-1:0] last_pair_i,
    output logic [                  PAIR_BITS-1:0] pair_o,
    output logic [                   ROW_BITS-1:0] row_o,
    input  logic [2*LANES-1:0][SLOW_TIME_BITS-1:0] sums_i,       // 2 clocks after pair_o and row_o
    output logic                                   valid_o,
    output power_t                                 power_o
);
  localparam int SQUARE_BITS = 2 * SLOW_TIME_BITS - 1;

  typedef struct packed {logic first, last;} tag_t;
  tag_t [4:0] tags_q;  // read, read, square, add, accumulate
  logic running_q, row_ends;
  logic [LANES-1:0] left_q;
  logic [LANES-1:0][POWER_BITS-1:0] totals_q, queue_q;

  assign row_ends = pair_o >= last_pair_i && int'(pair_o) >= LANES - 1;
  assign valid_o = left_q[0];
  assign power_o = queue_q[0];

  always_ff @(posedge clk_i) begin
    if (running_q) begin
      pair_o <= row_ends ? '0 : pair_o + 1'b1;
      if (row_ends) row_o <= row_o + 1'b1;
      if (row_ends && row_o == '1) running_q <= 1'b0;
    end
    if (start_i) running_q <= 1'b1;
    tags_q  <= {tags_q[3:0], pair_o == 0, running_q && pair_o == last_pair_i};
    queue_q <= tags_q[4].last ? totals_q : queue_q >> POWER_BITS;
    left_q  <= tags_q[4].last ? '1 : left_q >> 1;
    if (rst_i) {running_q, pair_o, row_o, tags_q, left_q} <= '0;
  end

  for (genvar lane = 0; lane < LANES; lane++) begin : g_lane
    slow_time_t i, q;
    logic [SQUARE_BITS-1:0] i_squared_q, q_squared_q;
    logic [SQUARE_BITS:0] power_q;
    assign {q, i} = sums_i[2*lane+:2];
    always_ff @(posedge clk_i) begin
      i_squared_q <= SQUARE_BITS'(i) * SQUARE_BITS'(i);
      q_squared_q <= SQUARE_BITS'(q) * SQUARE_BITS'(q);
      power_q <= {1'b0, i_squared_q} + {1'b0, q_squared_q};
      totals_q[lane] <= (tags_q[3].first ? '0 : totals_q[lane]) + power_t'(power_q);
    end
  end
endmodule
