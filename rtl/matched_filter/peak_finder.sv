// Takes a beam's 512 powers, one a clock at most. Gives the local maxima that stand out from the
// quieter of their two sides, and the noise floor. done_o follows the last power by 15 clocks.
module peak_finder
  import beamscout_pkg::*;
(
    input  logic                     clk_i,
    input  logic                     rst_i,
    input  contrast_t                contrast_i,
    input  logic                     valid_i,
    input  power_t                   power_i,
    output logic                     peak_o,
    output logic [$clog2(CELLS)-1:0] index_o,
    output power_t                   power_o,
    output logic                     done_o,
    output power_t                   floor_o      // stays until the next beam's first block ends
);
  localparam int REACH = GUARD_CELLS + REFERENCE_CELLS;
  localparam int INDEX_BITS = $clog2(CELLS), BLOCK_BITS = $clog2(FLOOR_BLOCK);
  localparam int SIDE_SHIFT = $clog2(REFERENCE_CELLS);
  typedef logic [INDEX_BITS:0] count_t;
  typedef logic [POWER_BITS+SIDE_SHIFT-1:0] side_t;
  typedef logic [POWER_BITS+BLOCK_BITS-1:0] block_t;
  typedef logic [POWER_BITS+CONTRAST_BITS-1:0] limit_t;

  // The window slides on past the last cell, until that cell has been its centre.
  count_t next_q, newest_q;
  logic slide, slid_q;
  power_t history_q[REACH+2];
  side_t far_q, near;
  block_t block_q, quietest_q;

  assign slide = valid_i || next_q[INDEX_BITS];

  always_ff @(posedge clk_i) begin
    slid_q <= slide;
    floor_o <= quietest_q < block_t'(LEAST_FLOOR * FLOOR_BLOCK) ? power_t'(LEAST_FLOOR)
                                                                : quietest_q[BLOCK_BITS+:POWER_BITS];
    if (slide) begin
      next_q <= next_q == count_t'(CELLS + REACH - 1) ? '0 : next_q + 1'b1;
      newest_q <= next_q;
      history_q[0] <= power_i;
      for (int i = 1; i < REACH + 2; i++) history_q[i] <= history_q[i-1];
      far_q <= (next_q == 0 ? '0 : far_q) + side_t'(power_i)
          - (next_q < count_t'(REFERENCE_CELLS) ? '0 : side_t'(history_q[REFERENCE_CELLS-1]));
      block_q <= (next_q[BLOCK_BITS-1:0] == 0 ? '0 : block_q) + block_t'(power_i);
    end
    if (slid_q && newest_q[BLOCK_BITS-1:0] == '1)
      if (newest_q == count_t'(FLOOR_BLOCK - 1) || block_q < quietest_q) quietest_q <= block_q;
    if (rst_i) {next_q, slid_q} <= '0;
  end

  delay_line #(.WIDTH($bits(side_t)), .DEPTH(REACH + GUARD_CELLS + 1)) u_near_side (
      .clk_i, .rst_i, .enable_i(slide), .data_i(far_q), .data_o(near)
  );

  typedef struct packed {
    logic                  is_peak, is_last;
    logic [INDEX_BITS-1:0] index;
    power_t                power;
  } centre_t;
  centre_t [2:0] centre_q;
  logic has_near, has_far, inner, near_is_quieter_q;
  side_t near_q, side_far_q;
  power_t side_q;
  limit_t limit_q;

  assign has_near = newest_q >= count_t'(2 * REACH);
  assign has_far = newest_q < count_t'(CELLS);
  assign inner = newest_q > count_t'(REACH) && newest_q < count_t'(CELLS + REACH - 1);

  always_ff @(posedge clk_i) begin
    centre_q[0] <= '{
        is_peak: slid_q && inner && history_q[REACH] > history_q[REACH+1]
            && history_q[REACH] >= history_q[REACH-1],
        is_last: slid_q && newest_q == count_t'(CELLS + REACH - 1),
        index: INDEX_BITS'(newest_q - count_t'(REACH)),
        power: history_q[REACH]
    };
    centre_q[2:1] <= centre_q[1:0];
    near_is_quieter_q <= has_near && (!has_far || near < far_q);
    {near_q, side_far_q} <= {near, far_q};
    side_q <= power_t'((near_is_quieter_q ? near_q : side_far_q) >> SIDE_SHIFT);
    limit_q <= limit_t'(side_q) * limit_t'(contrast_i);
    peak_o <= centre_q[2].is_peak && limit_t'(centre_q[2].power) > limit_q >> CONTRAST_FRAC;
    {done_o, index_o, power_o} <= {centre_q[2].is_last, centre_q[2].index, centre_q[2].power};
    if (rst_i) begin
      for (int i = 0; i < 3; i++) {centre_q[i].is_peak, centre_q[i].is_last} <= '0;
      {peak_o, done_o} <= '0;
    end
  end
endmodule
