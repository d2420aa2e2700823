// Generated from beamscout.kernels by `make generate`. Do not edit.
// Splits the control word, and adds the power-on reset to the driver's. Latency 1.
module control_fanout_ip (
    (* X_INTERFACE_INFO = "xilinx.com:signal:clock:1.0 ap_clk CLK" *)
    (* X_INTERFACE_PARAMETER = "ASSOCIATED_RESET ap_rst_n:radar_rst_n:ucb_rst_n" *)
    input wire ap_clk,
    (* X_INTERFACE_INFO = "xilinx.com:signal:reset:1.0 ap_rst_n RST" *)
    (* X_INTERFACE_PARAMETER = "POLARITY ACTIVE_LOW" *)
    input wire ap_rst_n,
    input wire [3:0] control,
    output wire [1:0] route,
    (* X_INTERFACE_INFO = "xilinx.com:signal:reset:1.0 radar_rst_n RST" *)
    (* X_INTERFACE_PARAMETER = "POLARITY ACTIVE_LOW" *)
    output wire radar_rst_n,
    (* X_INTERFACE_INFO = "xilinx.com:signal:reset:1.0 ucb_rst_n RST" *)
    (* X_INTERFACE_PARAMETER = "POLARITY ACTIVE_LOW" *)
    output wire ucb_rst_n
);
  (* MAX_FANOUT = 256 *) reg [1:0] running;
  always @(posedge ap_clk) running <= ap_rst_n ? ~{control[2], control[3]} : 2'b0;
  assign {radar_rst_n, ucb_rst_n} = running;
  assign route = control[1:0];
endmodule
