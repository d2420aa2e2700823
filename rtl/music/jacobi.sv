// Eigen-decomposition of a real symmetric 6 x 6 matrix by parallel Jacobi rotations.
//
// A round takes 26 clocks: three angles, then the matrix's rows through the rotator, then its
// columns. The matrix sits in registers that shift either way, so nothing is transposed. The
// eigenvectors' rows use the rotator while the next round finds its angles.
module jacobi
  import beamscout_pkg::*;
(
    input  logic                                 clk_i,
    input  logic                                 rst_i,
    input  logic                                 in_valid_i,
    output logic                                 in_ready_o,
    input  logic [SUBARRAY-1:0][MATRIX_BITS-1:0] in_row_i,
    // Six words: word r holds eigenvalue r, and entry r of every eigenvector
    output logic                                 out_valid_o,
    input  logic                                 out_ready_i,
    output matrix_t                              out_value_o,
    output logic [SUBARRAY-1:0][VECTOR_BITS-1:0] out_row_o
);
  localparam int N = SUBARRAY, ANGLE_LATENCY = 6, TURN_LATENCY = 3, PASS = N + TURN_LATENCY;
  // Clocks of a round at which each pass begins
  localparam int ROWS = N / 2 + ANGLE_LATENCY - 1, COLUMNS = ROWS + PASS, VECTORS = COLUMNS + N;
  localparam int ROUND = COLUMNS + PASS;
  typedef enum logic [1:0] {LOAD, ROTATE, SETTLE, UNLOAD} state_e;

  state_e state_q;
  logic [ROUND-1:0] clock_q;  // one-hot
  logic [$clog2(JACOBI_ROUNDS)-1:0] round_q;
  logic [2:0] word_q, read_q, write_q;
  logic [PASS-1:0] vector_pass_q;  // one-hot
  logic by_rows_q, by_columns_q, from_vectors_q, to_vectors_q, from_identity_q, moved;

  matrix_t matrix_q[N][N], source[N], turned[N];
  logic [N-1:0][VECTOR_BITS-1:0] vectors[8], turned_vector;
  sine_t cosines_q[N/2], sines_q[N/2], cosine, sine;

  assign in_ready_o = state_q == LOAD;
  assign out_valid_o = state_q == UNLOAD;
  assign moved = in_ready_o ? in_valid_i : out_valid_o && out_ready_i;

  always_ff @(posedge clk_i) begin
    clock_q <= clock_q << 1;
    vector_pass_q <= {vector_pass_q[PASS-2:0], clock_q[VECTORS-1]};
    if (moved) word_q <= 32'(word_q) == N - 1 ? '0 : word_q + 1'b1;
    unique case (state_q)
      LOAD: if (moved && 32'(word_q) == N - 1) {state_q, clock_q[0], round_q} <= {ROTATE, 1'b1, $bits(round_q)'(0)};
      ROTATE:
      if (clock_q[ROUND-1]) begin
        round_q <= round_q + 1'b1;
        if (32'(round_q) == JACOBI_ROUNDS - 1) state_q <= SETTLE;
        else clock_q[0] <= 1'b1;
      end
      SETTLE: if (vector_pass_q[PASS-1]) state_q <= UNLOAD;
      UNLOAD: if (moved && 32'(word_q) == N - 1) state_q <= LOAD;
    endcase
    by_rows_q <= clock_q[ROWS-1+:PASS] != 0;
    by_columns_q <= clock_q[COLUMNS-1+:PASS] != 0;
    from_vectors_q <= clock_q[VECTORS-1] || vector_pass_q[N-2:0] != 0;
    to_vectors_q <= vector_pass_q[TURN_LATENCY-1+:N] != 0;
    if (clock_q[VECTORS-1]) from_identity_q <= round_q == 0;
    if (from_vectors_q || (out_valid_o && out_ready_i)) read_q <= 32'(read_q) == N - 1 ? '0 : read_q + 1'b1;
    write_q <= to_vectors_q ? write_q + 1'b1 : '0;
    if (rst_i) begin
      state_q <= LOAD;
      {clock_q, vector_pass_q, word_q, read_q, by_rows_q, by_columns_q, from_vectors_q} <= '0;
    end
  end

  matrix_t pp, qq, pq;
  always_comb begin
    {pp, qq, pq} = {matrix_q[0][0], matrix_q[1][1], matrix_q[0][1]};
    for (int k = 1; k < N / 2; k++)
      if (clock_q[k]) {pp, qq, pq} = {matrix_q[2*k][2*k], matrix_q[2*k+1][2*k+1], matrix_q[2*k][2*k+1]};
  end

  jacobi_angle u_angle (.clk_i, .pp_i(pp), .qq_i(qq), .pq_i(pq), .cosine_o(cosine), .sine_o(sine));

  always_ff @(posedge clk_i)
    for (int k = 0; k < N / 2; k++) if (clock_q[k+ANGLE_LATENCY]) {cosines_q[k], sines_q[k]} <= {cosine, sine};

  assign out_row_o = vectors[read_q];

  always_comb begin
    out_value_o = matrix_q[0][0];
    for (int j = 0; j < N; j++) begin
      if (32'(word_q) == j) out_value_o = matrix_q[j][j];
      if (!from_vectors_q) source[j] = by_rows_q ? matrix_q[0][j] : matrix_q[j][0];
      else if (from_identity_q) source[j] = matrix_t'(32'(read_q) == j) << VECTOR_FRAC;
      else source[j] = matrix_t'(vector_t'(out_row_o[j]));
      turned_vector[j] = vector_t'(turned[j]);
    end
  end

  jacobi_rotator u_rotator (.clk_i, .row_i(source), .cosine_i(cosines_q), .sine_i(sines_q), .row_o(turned));

  always_ff @(posedge clk_i) if (to_vectors_q) vectors[write_q] <= turned_vector;

  // A pass shifts nine times, so what enters in its first three clocks has left by its end.
  for (genvar i = 0; i < N; i++) begin : g_row
    for (genvar j = 0; j < N; j++) begin : g_column
      matrix_t below, right;
      assign below = i < N - 1 ? matrix_q[(i+1)%N][j] : in_ready_o ? in_row_i[j] : turned[j];
      assign right = j < N - 1 ? matrix_q[i][(j+1)%N] : turned[i];
      always_ff @(posedge clk_i)
        if (by_columns_q || by_rows_q || (in_ready_o && in_valid_i))
          matrix_q[i][j] <= by_columns_q ? right : below;
    end
  end
endmodule
