// Keeps the KEEP strongest peaks in order, the earlier of equals first. One insertion a clock.
// An empty place has power 0.
module peak_list
  import beamscout_pkg::*;
#(
    parameter int KEEP = 9
) (
    input  logic                     clk_i,
    input  logic                     clear_i,
    input  logic                     insert_i,
    input  logic [$clog2(CELLS)-1:0] index_i,
    input  power_t                   power_i,
    output logic [$clog2(CELLS)-1:0] index_o [KEEP],
    output power_t                   power_o [KEEP]
);
  logic [KEEP-1:0] beaten;

  for (genvar i = 0; i < KEEP; i++) begin : g_place
    localparam int ABOVE = i == 0 ? 0 : i - 1;
    logic pushed_down;
    assign beaten[i] = insert_i && power_i > power_o[i];
    assign pushed_down = i != 0 && beaten[ABOVE];
    always_ff @(posedge clk_i) begin
      if (beaten[i]) index_o[i] <= pushed_down ? index_o[ABOVE] : index_i;
      if (clear_i) power_o[i] <= '0;
      else if (beaten[i]) power_o[i] <= pushed_down ? power_o[ABOVE] : power_i;
    end
  end
endmodule
