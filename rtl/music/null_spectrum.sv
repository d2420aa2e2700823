// Scans the steering vector's power in the noise subspace, for one target and for two at once.
// It gives 130 points, one every three clocks: the grid from -65 to 64, which wraps round.
module null_spectrum
  import beamscout_pkg::*;
  import music_pkg::*;
(
    input  logic                                 clk_i,
    input  logic                                 rst_i,
    input  logic                                 load_i,
    input  logic [                          2:0] load_row_i,
    input  logic [SUBARRAY-1:0][VECTOR_BITS-1:0] load_data_i,
    input  logic                                 start_i,
    input  logic [                 SUBARRAY-1:0] first_i,      // one-hot: the largest eigenvalue
    input  logic [                 SUBARRAY-1:0] second_i,     // and the next
    output logic                                 valid_o,
    output null_t                                one_o,
    output null_t                                two_o
);
  localparam int HALF = SUBARRAY / 2, DROP = STEERING_FRAC + VECTOR_FRAC - PROJECTION_FRAC;
  // A projection is under 1, so the bits above it never matter.
  typedef logic signed [DROP+PROJECTION_BITS-1:0] sum_t;

  logic [SUBARRAY-1:0][VECTOR_BITS-1:0] cosine_rows[4], sine_rows[4], cosine_row_q, sine_row_q;
  logic [GRID_BITS:0] point_q;
  logic [1:0] tap_q;
  logic running_q;
  logic [1:0] fetch_tap_q;
  logic [3:0] first_tap_q;
  logic [7:0] last_tap_q;
  steering_t cosine, sine, cosine_q, sine_q;

  table_rom #(.CONTENTS(beamscout_tables_pkg::STEERING_ROM)) u_table (
      .clk_i, .address_i({GRID_BITS'(point_q - 1'b1), tap_q}), .first_o(cosine), .second_o(sine)
  );

  always_ff @(posedge clk_i) begin
    if (load_i && 32'(load_row_i) < HALF) cosine_rows[2'(load_row_i)] <= load_data_i;
    if (load_i && 32'(load_row_i) >= HALF) sine_rows[2'(load_row_i-3'(HALF))] <= load_data_i;
    // Block RAM is too slow to feed a multiplier directly.
    {fetch_tap_q, cosine_q, sine_q} <= {tap_q, cosine, sine};
    {cosine_row_q, sine_row_q} <= {cosine_rows[fetch_tap_q], sine_rows[fetch_tap_q]};
  end

  always_ff @(posedge clk_i) begin
    tap_q <= start_i || 32'(tap_q) == HALF - 1 ? '0 : tap_q + 1'b1;
    if (32'(tap_q) == HALF - 1) point_q <= point_q + 1'b1;
    if (32'(tap_q) == HALF - 1 && 32'(point_q) == GRID + 1) running_q <= 1'b0;
    if (start_i) {running_q, point_q} <= {1'b1, $bits(point_q)'(0)};
    first_tap_q <= {first_tap_q[2:0], tap_q == 0};
    last_tap_q  <= {last_tap_q[6:0], running_q && 32'(tap_q) == HALF - 1};
    if (rst_i) {running_q, last_tap_q} <= '0;
  end

  // Project on all six eigenvectors: fetch, multiply, add, accumulate.
  projection_t projections[SUBARRAY];
  for (genvar j = 0; j < SUBARRAY; j++) begin : g_vector
    sum_t by_cosine_q, by_sine_q, both_q, sum_q;
    assign projections[j] = sum_q[DROP+:PROJECTION_BITS];
    always_ff @(posedge clk_i) begin
      by_cosine_q <= sum_t'(vector_t'(cosine_row_q[j])) * sum_t'(cosine_q);
      by_sine_q <= sum_t'(vector_t'(sine_row_q[j])) * sum_t'(sine_q);
      both_q <= by_cosine_q + by_sine_q;
      sum_q <= (first_tap_q[3] ? '0 : sum_q) + both_q;
    end
  end

  // Square and sum them, two a clock. Summing the noise subspace avoids 1 - |signal|^2, which
  // would cancel.
  typedef struct packed {
    logic        first, second;
    projection_t value;
  } entry_t;
  entry_t [SUBARRAY-1:0] queue_q;
  null_t squares_q[2], one_terms_q, two_terms_q;
  logic [1:0] is_first_q, is_second_q;
  logic [2:0] summing_q;

  always_ff @(posedge clk_i) begin
    queue_q <= queue_q >> 2 * $bits(entry_t);
    if (last_tap_q[4]) for (int j = 0; j < SUBARRAY; j++) queue_q[j] <= {first_i[j], second_i[j], projections[j]};
    for (int k = 0; k < 2; k++) begin
      squares_q[k] <= null_t'(queue_q[k].value) * null_t'(queue_q[k].value);
      {is_first_q[k], is_second_q[k]} <= {queue_q[k].first, queue_q[k].second};
    end
    one_terms_q <= (is_first_q[0] ? '0 : squares_q[0]) + (is_first_q[1] ? '0 : squares_q[1]);
    two_terms_q <= (is_first_q[0] || is_second_q[0] ? '0 : squares_q[0])
        + (is_first_q[1] || is_second_q[1] ? '0 : squares_q[1]);
    one_o <= (last_tap_q[7] ? '0 : one_o) + one_terms_q;
    two_o <= (last_tap_q[7] ? '0 : two_o) + two_terms_q;
    summing_q <= rst_i ? '0 : {summing_q[1:0], last_tap_q[7]};
  end
  assign valid_o = summing_q[2];
endmodule
