// A first-word-fall-through FIFO of DEPTH + 1 words. Latency 2; one word a clock.
// The registered read lets synthesis choose block or distributed RAM.
module axis_fifo #(
    parameter int WIDTH = 64,
    parameter int DEPTH = 16
) (
    input  logic                   clk_i,
    input  logic                   rst_i,
    input  logic                   in_valid_i,
    output logic                   in_ready_o,
    input  logic [      WIDTH-1:0] in_data_i,
    output logic                   out_valid_o,
    input  logic                   out_ready_i,
    output logic [      WIDTH-1:0] out_data_o,
    output logic [$clog2(DEPTH):0] stored_o      // words behind the one on offer
);
  localparam int BITS = $clog2(DEPTH);
  if (DEPTH < 2 || DEPTH != 1 << BITS) begin : g_bad_parameter
    $fatal(1, "DEPTH must be a power of two");
  end

  logic [WIDTH-1:0] words[DEPTH];
  logic [BITS-1:0] write_q, read_q;
  logic push, pop;

  assign in_ready_o = !stored_o[BITS];
  assign push = in_valid_i && in_ready_o;
  assign pop = stored_o != 0 && (out_ready_i || !out_valid_o);

  always_ff @(posedge clk_i) begin
    if (push) words[write_q] <= in_data_i;
    if (pop) out_data_o <= words[read_q];
  end

  always_ff @(posedge clk_i) begin
    if (push) write_q <= write_q + 1'b1;
    if (pop) read_q <= read_q + 1'b1;
    if (push != pop) stored_o <= push ? stored_o + 1'b1 : stored_o - 1'b1;
    out_valid_o <= pop || (out_valid_o && !out_ready_i);
    if (rst_i) {write_q, read_q, stored_o, out_valid_o} <= '0;
  end

  axis_checker #(.WIDTH(WIDTH)) u_check (
      .clk_i, .rst_i, .valid_i(out_valid_o), .ready_i(out_ready_i), .data_i(out_data_o)
  );
endmodule
