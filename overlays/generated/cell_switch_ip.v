// Generated from beamscout.kernels by `make generate`. Do not edit.
// cell_switch for a block design, which cannot take SystemVerilog at the top.
module cell_switch_ip (
    (* X_INTERFACE_INFO = "xilinx.com:signal:clock:1.0 ap_clk CLK" *)
    (* X_INTERFACE_PARAMETER = "ASSOCIATED_BUSIF filter:host:estimates:cells:results, ASSOCIATED_RESET ap_rst_n" *)
    input wire ap_clk,
    (* X_INTERFACE_INFO = "xilinx.com:signal:reset:1.0 ap_rst_n RST" *)
    (* X_INTERFACE_PARAMETER = "POLARITY ACTIVE_LOW" *)
    input wire ap_rst_n,
    input wire [1:0] route,
    (* X_INTERFACE_INFO = "xilinx.com:interface:axis:1.0 filter TDATA" *)
    input wire [63:0] filter_TDATA,
    (* X_INTERFACE_INFO = "xilinx.com:interface:axis:1.0 filter TKEEP" *)
    input wire [7:0] filter_TKEEP,
    (* X_INTERFACE_INFO = "xilinx.com:interface:axis:1.0 filter TSTRB" *)
    input wire [7:0] filter_TSTRB,
    (* X_INTERFACE_INFO = "xilinx.com:interface:axis:1.0 filter TLAST" *)
    input wire filter_TLAST,
    (* X_INTERFACE_INFO = "xilinx.com:interface:axis:1.0 filter TVALID" *)
    input wire filter_TVALID,
    (* X_INTERFACE_INFO = "xilinx.com:interface:axis:1.0 filter TREADY" *)
    output wire filter_TREADY,
    (* X_INTERFACE_INFO = "xilinx.com:interface:axis:1.0 host TDATA" *)
    input wire [63:0] host_TDATA,
    (* X_INTERFACE_INFO = "xilinx.com:interface:axis:1.0 host TKEEP" *)
    input wire [7:0] host_TKEEP,
    (* X_INTERFACE_INFO = "xilinx.com:interface:axis:1.0 host TSTRB" *)
    input wire [7:0] host_TSTRB,
    (* X_INTERFACE_INFO = "xilinx.com:interface:axis:1.0 host TLAST" *)
    input wire host_TLAST,
    (* X_INTERFACE_INFO = "xilinx.com:interface:axis:1.0 host TVALID" *)
    input wire host_TVALID,
    (* X_INTERFACE_INFO = "xilinx.com:interface:axis:1.0 host TREADY" *)
    output wire host_TREADY,
    (* X_INTERFACE_INFO = "xilinx.com:interface:axis:1.0 estimates TDATA" *)
    input wire [63:0] estimates_TDATA,
    (* X_INTERFACE_INFO = "xilinx.com:interface:axis:1.0 estimates TKEEP" *)
    input wire [7:0] estimates_TKEEP,
    (* X_INTERFACE_INFO = "xilinx.com:interface:axis:1.0 estimates TSTRB" *)
    input wire [7:0] estimates_TSTRB,
    (* X_INTERFACE_INFO = "xilinx.com:interface:axis:1.0 estimates TLAST" *)
    input wire estimates_TLAST,
    (* X_INTERFACE_INFO = "xilinx.com:interface:axis:1.0 estimates TVALID" *)
    input wire estimates_TVALID,
    (* X_INTERFACE_INFO = "xilinx.com:interface:axis:1.0 estimates TREADY" *)
    output wire estimates_TREADY,
    (* X_INTERFACE_INFO = "xilinx.com:interface:axis:1.0 cells TDATA" *)
    output wire [63:0] cells_TDATA,
    (* X_INTERFACE_INFO = "xilinx.com:interface:axis:1.0 cells TKEEP" *)
    output wire [7:0] cells_TKEEP,
    (* X_INTERFACE_INFO = "xilinx.com:interface:axis:1.0 cells TSTRB" *)
    output wire [7:0] cells_TSTRB,
    (* X_INTERFACE_INFO = "xilinx.com:interface:axis:1.0 cells TLAST" *)
    output wire cells_TLAST,
    (* X_INTERFACE_INFO = "xilinx.com:interface:axis:1.0 cells TVALID" *)
    output wire cells_TVALID,
    (* X_INTERFACE_INFO = "xilinx.com:interface:axis:1.0 cells TREADY" *)
    input wire cells_TREADY,
    (* X_INTERFACE_INFO = "xilinx.com:interface:axis:1.0 results TDATA" *)
    output wire [63:0] results_TDATA,
    (* X_INTERFACE_INFO = "xilinx.com:interface:axis:1.0 results TKEEP" *)
    output wire [7:0] results_TKEEP,
    (* X_INTERFACE_INFO = "xilinx.com:interface:axis:1.0 results TSTRB" *)
    output wire [7:0] results_TSTRB,
    (* X_INTERFACE_INFO = "xilinx.com:interface:axis:1.0 results TLAST" *)
    output wire results_TLAST,
    (* X_INTERFACE_INFO = "xilinx.com:interface:axis:1.0 results TVALID" *)
    output wire results_TVALID,
    (* X_INTERFACE_INFO = "xilinx.com:interface:axis:1.0 results TREADY" *)
    input wire results_TREADY
);
  cell_switch u_core (
      .ap_clk(ap_clk),
      .ap_rst_n(ap_rst_n),
      .route(route),
      .filter_TDATA(filter_TDATA),
      .filter_TLAST(filter_TLAST),
      .filter_TVALID(filter_TVALID),
      .filter_TREADY(filter_TREADY),
      .host_TDATA(host_TDATA),
      .host_TLAST(host_TLAST),
      .host_TVALID(host_TVALID),
      .host_TREADY(host_TREADY),
      .estimates_TDATA(estimates_TDATA),
      .estimates_TLAST(estimates_TLAST),
      .estimates_TVALID(estimates_TVALID),
      .estimates_TREADY(estimates_TREADY),
      .cells_TDATA(cells_TDATA),
      .cells_TLAST(cells_TLAST),
      .cells_TVALID(cells_TVALID),
      .cells_TREADY(cells_TREADY),
      .results_TDATA(results_TDATA),
      .results_TLAST(results_TLAST),
      .results_TVALID(results_TVALID),
      .results_TREADY(results_TREADY)
  );
  assign cells_TKEEP = {8{1'b1}};
  assign cells_TSTRB = {8{1'b1}};
  assign results_TKEEP = {8{1'b1}};
  assign results_TSTRB = {8{1'b1}};
endmodule
