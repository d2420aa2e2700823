// From an eigen-decomposition to estimates: count the targets, find their nulls on the grid, and
// place each between grid points with a parabola. It takes the same time for every cell.
module doppler_search
  import beamscout_pkg::*;
  import music_pkg::*;
(
    input  logic                                 clk_i,
    input  logic                                 rst_i,
    input  search_settings_t                     settings_i,
    input  logic                                 in_valid_i,   // six words, as jacobi gives them
    output logic                                 in_ready_o,
    input  matrix_t                              in_value_i,
    input  logic [SUBARRAY-1:0][VECTOR_BITS-1:0] in_row_i,
    input  power_t                               noise_i,      // these two stay until the result
    input  logic [                          4:0] shift_i,      // is taken
    output logic                                 out_valid_o,
    input  logic                                 out_ready_i,
    output spectrum_word_t                       spectrum_o,
    output estimate_word_t                       estimate_o
);
  localparam int NOISE_SHIFT = 2 * SLOW_TIME_FRAC - MATRIX_FRAC + 2;
  localparam int DECISION = 8;  // clocks for the order tests to settle
  typedef enum logic [2:0] {LOAD, SCAN, DECIDE, REFINE_FIRST, REFINE_SECOND, OFFER} state_e;

  state_e state_q;
  logic [2:0] word_q;
  logic [DECISION:0] deciding_q;  // one-hot
  logic [SUBARRAY-1:0] is_first_q, is_second_q;
  matrix_t first_q, second_q;
  logic load, start, valid, scanned, unused_done, one_q, two_q, refine_q, refined;
  null_t null_one, null_two;
  minimum_t lone, chosen_q;
  minimum_t [1:0] both;
  logic [FINE_BITS-1:0] fine;
  frequency_t frequency, frequencies_q[2];

  assign in_ready_o = state_q == LOAD;
  assign out_valid_o = state_q == OFFER;
  assign load = in_valid_i && in_ready_o;
  assign start = load && 32'(word_q) == SUBARRAY - 1;

  always_ff @(posedge clk_i)
    if (load) begin
      if (word_q == 0 || in_value_i > first_q) begin
        {first_q, is_first_q}   <= {in_value_i, SUBARRAY'(1) << word_q};
        {second_q, is_second_q} <= {first_q, is_first_q};
      end else if (word_q == 1 || in_value_i > second_q) begin
        {second_q, is_second_q} <= {in_value_i, SUBARRAY'(1) << word_q};
      end
    end

  null_spectrum u_spectrum (
      .clk_i, .rst_i, .load_i(load), .load_row_i(word_q), .load_data_i(in_row_i), .start_i(start),
      .first_i(is_first_q), .second_i(is_second_q), .valid_o(valid), .one_o(null_one), .two_o(null_two)
  );
  null_tracker #(.KEEP(1)) u_lone (
      .clk_i, .clear_i(in_ready_o), .span_i(settings_i.span), .valid_i(valid), .value_i(null_one),
      .done_o(scanned), .minima_o(lone)
  );
  null_tracker #(.KEEP(2)) u_both (
      .clk_i, .clear_i(in_ready_o), .span_i(settings_i.span), .valid_i(valid), .value_i(null_two),
      .done_o(unused_done), .minima_o(both)
  );

  // The model order. A second target's eigenvalue stands over the noise, and over what rounding and
  // the first target's walk in range can make. If the first is positive and the second is not,
  // both tests fail, so they can be unsigned.
  typedef logic [POWER_BITS+ORDER_THRESHOLD_BITS-1:0] noise_limit_t;
  typedef logic [EIGEN_FLOOR_BITS+1:0] ratio_t;
  typedef logic [MATRIX_BITS+EIGEN_FLOOR_BITS:0] leak_limit_t;
  noise_limit_t noise_product_q, noise_limit_q, unshifted_q;
  logic [2*GRID_BITS-2:0] index_squared_q;
  ratio_t walk_q, ratio_q;
  leak_limit_t leak_product_q, leak_limit_q;
  logic over_noise_q, over_leak_q;

  always_ff @(posedge clk_i) begin
    noise_product_q <= noise_limit_t'(noise_i) * noise_limit_t'(settings_i.order_threshold);
    noise_limit_q <= noise_product_q >> ORDER_THRESHOLD_FRAC;
    unshifted_q <= noise_limit_t'(second_q[MATRIX_BITS-2:0]) << NOISE_SHIFT >> {shift_i, 1'b0};
    over_noise_q <= unshifted_q > noise_limit_q;

    index_squared_q <= $bits(index_squared_q)'(lone.index) * $bits(index_squared_q)'(lone.index);
    walk_q <= ratio_t'(index_squared_q) * ratio_t'(settings_i.walk);
    ratio_q <= walk_q + ratio_t'(settings_i.eigen_floor);
    leak_product_q <= leak_limit_t'(first_q[MATRIX_BITS-2:0]) * leak_limit_t'(ratio_q);
    leak_limit_q <= leak_product_q >> EIGEN_FLOOR_FRAC;
    over_leak_q <= leak_limit_t'(second_q[MATRIX_BITS-2:0]) > leak_limit_q;

    one_q <= lone.found && first_q > 0;
    two_q <= one_q && second_q > 0 && over_noise_q && over_leak_q && both[1].found
        && both[1].depth < null_t'(NULL_DEPTH);
  end

  // A parabola's vertex lies fall / (fall + rise) of a step past the midpoint before its minimum.
  divider #(.WIDTH($bits(null_t) + 1), .BITS(FINE_BITS)) u_divider (
      .clk_i, .rst_i, .start_i(refine_q), .high_i({1'b0, chosen_q.fall}), .low_i('0),
      .divisor_i({1'b0, chosen_q.fall} + {1'b0, chosen_q.rise}), .done_o(refined), .quotient_o(fine)
  );
  assign frequency = {chosen_q.index, fine} - (frequency_t'(1) << FINE_BITS - 1);

  always_ff @(posedge clk_i) begin
    if (load) word_q <= start ? '0 : word_q + 1'b1;
    deciding_q <= {deciding_q[DECISION-1:0], state_q == SCAN && scanned};
    refine_q <= 1'b0;
    unique case (state_q)
      LOAD: if (start) state_q <= SCAN;
      SCAN: if (scanned) state_q <= DECIDE;
      DECIDE: if (deciding_q[DECISION]) {state_q, refine_q, chosen_q} <= {REFINE_FIRST, 1'b1, two_q ? both[0] : lone};
      REFINE_FIRST:
      if (refined) begin
        frequencies_q[0] <= one_q ? frequency : '0;
        {state_q, refine_q, chosen_q} <= {REFINE_SECOND, 1'b1, both[1]};
      end
      REFINE_SECOND:
      if (refined) begin
        frequencies_q[1] <= two_q ? frequency : '0;
        state_q <= OFFER;
      end
      default: if (out_ready_i) state_q <= LOAD;
    endcase
    if (rst_i) {state_q, word_q, deciding_q, refine_q} <= {LOAD, 3'd0, $bits(deciding_q)'(0), 1'b0};
  end

  assign spectrum_o = '{shift: 8'(shift_i), second: 28'(second_q), first: 28'(first_q)};
  assign estimate_o = '{count: 24'({two_q, one_q && !two_q}), second: frequencies_q[1], first: frequencies_q[0]};

  logic unused;
  assign unused = ^{chosen_q.found, chosen_q.depth};
endmodule
