// Turns a row's three pairs of entries, each by its own angle, and reorders the entries for the
// next round. Latency 3; one row a clock. The angles are read in the second clock.
module jacobi_rotator
  import beamscout_pkg::*;
(
    input  logic    clk_i,
    input  matrix_t row_i   [  SUBARRAY],
    input  sine_t   cosine_i[SUBARRAY/2],
    input  sine_t   sine_i  [SUBARRAY/2],
    output matrix_t row_o   [  SUBARRAY]
);
  typedef logic signed [MATRIX_BITS+SINE_FRAC-1:0] product_t;
  localparam product_t HALF_STEP = product_t'(1) << SINE_FRAC - 1;

  matrix_t row_q[SUBARRAY];
  always_ff @(posedge clk_i) row_q <= row_i;

  for (genvar i = 0; i < SUBARRAY; i++) begin : g_entry
    localparam int FROM = TOURNAMENT[i];
    product_t own_q, other_q, sum;
    assign sum = FROM % 2 == 0 ? own_q - other_q : own_q + other_q;
    always_ff @(posedge clk_i) begin
      own_q    <= product_t'(row_q[FROM]) * product_t'(cosine_i[FROM/2]);
      other_q  <= product_t'(row_q[FROM^1]) * product_t'(sine_i[FROM/2]);
      row_o[i] <= matrix_t'((sum + HALF_STEP) >>> SINE_FRAC);
    end
  end
endmodule
