// Unsigned restoring division, one bit a clock: quotient = {high, low} / divisor.
// high must not exceed divisor; if they are equal the quotient saturates.
// done_o pulses BITS + 1 clocks after start_i, and the quotient then stays.
module divider #(
    parameter int WIDTH = 32,
    parameter int BITS  = 16
) (
    input  logic             clk_i,
    input  logic             rst_i,
    input  logic             start_i,
    input  logic [WIDTH-1:0] high_i,
    input  logic [ BITS-1:0] low_i,
    input  logic [WIDTH-1:0] divisor_i,
    output logic             done_o,
    output logic [ BITS-1:0] quotient_o
);
  logic [WIDTH-1:0] remainder_q, divisor_q;
  logic [$clog2(BITS+1)-1:0] left_q;
  logic [WIDTH:0] doubled;
  logic [WIDTH+1:0] trial;
  logic fits;

  // quotient_o starts as the low word, and trades its bits one by one for the quotient's.
  assign doubled = {remainder_q, quotient_o[BITS-1]};
  assign trial = {1'b0, doubled} - {2'b0, divisor_q};
  assign fits = !trial[WIDTH+1];

  always_ff @(posedge clk_i) begin
    if (start_i) begin
      {remainder_q, quotient_o, divisor_q} <= {high_i, low_i, divisor_i};
      left_q <= $bits(left_q)'(BITS);
    end else if (left_q != 0) begin
      remainder_q <= fits ? trial[WIDTH-1:0] : doubled[WIDTH-1:0];
      quotient_o  <= {quotient_o[BITS-2:0], fits};
      left_q      <= left_q - 1'b1;
    end
    done_o <= left_q == 1;
    if (rst_i) {left_q, done_o} <= '0;
  end
endmodule
