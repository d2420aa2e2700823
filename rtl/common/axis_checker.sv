// Asserts the rule of every valid/ready channel: an offer stands, unchanged, until it is taken.
// It holds no logic that survives synthesis.
module axis_checker #(
    parameter int WIDTH = 1
) (
    input logic             clk_i,
    input logic             rst_i,
    input logic             valid_i,
    input logic             ready_i,
    input logic [WIDTH-1:0] data_i
);
  logic waiting_q;
  logic [WIDTH-1:0] data_q;

  always_ff @(posedge clk_i) begin
    waiting_q <= valid_i && !ready_i && !rst_i;
    data_q    <= data_i;
    if (waiting_q && !rst_i) begin
      offer_stands : assert (valid_i);
      offer_is_stable : assert (data_i == data_q);
    end
  end
endmodule
