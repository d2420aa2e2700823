// data_o is what data_i held DEPTH enabled clocks ago. It is undefined until that many have passed.
module delay_line #(
    parameter int WIDTH = 1,
    parameter int DEPTH = 1
) (
    input  logic             clk_i,
    input  logic             rst_i,
    input  logic             enable_i,
    input  logic [WIDTH-1:0] data_i,
    output logic [WIDTH-1:0] data_o
);
  if (DEPTH <= 2) begin : g_registers
    logic [DEPTH-1:0][WIDTH-1:0] taps_q;
    logic unused;
    assign unused = rst_i;
    assign data_o = taps_q[DEPTH-1];
    always_ff @(posedge clk_i) if (enable_i) taps_q <= (DEPTH * WIDTH)'({taps_q, data_i});
  end else begin : g_ring
    // The last tap is a register, so that no adder follows a RAM's read in the same clock.
    localparam int SLOTS = DEPTH - 1, BITS = $clog2(SLOTS);
    logic [WIDTH-1:0] ring[SLOTS];
    logic [BITS-1:0] slot_q;
    always_ff @(posedge clk_i) begin
      if (enable_i) begin
        data_o       <= ring[slot_q];
        ring[slot_q] <= data_i;
        slot_q       <= slot_q == BITS'(SLOTS - 1) ? '0 : slot_q + 1'b1;
      end
      if (rst_i) slot_q <= '0;
    end
  end
endmodule
