// Generated from beamscout.kernels by `make generate`. Do not edit.
// ucb for a block design, which cannot take SystemVerilog at the top.
module ucb_ip #(parameter PARALLEL = 4) (
    (* X_INTERFACE_INFO = "xilinx.com:signal:clock:1.0 ap_clk CLK" *)
    (* X_INTERFACE_PARAMETER = "ASSOCIATED_BUSIF s_axi_control, ASSOCIATED_RESET ap_rst_n" *)
    input wire ap_clk,
    (* X_INTERFACE_INFO = "xilinx.com:signal:reset:1.0 ap_rst_n RST" *)
    (* X_INTERFACE_PARAMETER = "POLARITY ACTIVE_LOW" *)
    input wire ap_rst_n,
    (* X_INTERFACE_INFO = "xilinx.com:signal:interrupt:1.0 interrupt INTERRUPT" *)
    (* X_INTERFACE_PARAMETER = "SENSITIVITY LEVEL_HIGH" *)
    output wire interrupt,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 s_axi_control AWVALID" *)
    (* X_INTERFACE_PARAMETER = "PROTOCOL AXI4LITE" *)
    input wire s_axi_control_AWVALID,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 s_axi_control AWREADY" *)
    output wire s_axi_control_AWREADY,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 s_axi_control AWADDR" *)
    input wire [7:0] s_axi_control_AWADDR,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 s_axi_control WVALID" *)
    input wire s_axi_control_WVALID,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 s_axi_control WREADY" *)
    output wire s_axi_control_WREADY,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 s_axi_control WDATA" *)
    input wire [31:0] s_axi_control_WDATA,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 s_axi_control WSTRB" *)
    input wire [3:0] s_axi_control_WSTRB,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 s_axi_control BVALID" *)
    output wire s_axi_control_BVALID,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 s_axi_control BREADY" *)
    input wire s_axi_control_BREADY,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 s_axi_control BRESP" *)
    output wire [1:0] s_axi_control_BRESP,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 s_axi_control ARVALID" *)
    input wire s_axi_control_ARVALID,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 s_axi_control ARREADY" *)
    output wire s_axi_control_ARREADY,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 s_axi_control ARADDR" *)
    input wire [7:0] s_axi_control_ARADDR,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 s_axi_control RVALID" *)
    output wire s_axi_control_RVALID,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 s_axi_control RREADY" *)
    input wire s_axi_control_RREADY,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 s_axi_control RDATA" *)
    output wire [31:0] s_axi_control_RDATA,
    (* X_INTERFACE_INFO = "xilinx.com:interface:aximm:1.0 s_axi_control RRESP" *)
    output wire [1:0] s_axi_control_RRESP
);
  ucb #(.PARALLEL(PARALLEL)) u_core (
      .ap_clk(ap_clk),
      .ap_rst_n(ap_rst_n),
      .interrupt(interrupt),
      .s_axi_control_AWVALID(s_axi_control_AWVALID),
      .s_axi_control_AWREADY(s_axi_control_AWREADY),
      .s_axi_control_AWADDR(s_axi_control_AWADDR),
      .s_axi_control_WVALID(s_axi_control_WVALID),
      .s_axi_control_WREADY(s_axi_control_WREADY),
      .s_axi_control_WDATA(s_axi_control_WDATA),
      .s_axi_control_WSTRB(s_axi_control_WSTRB),
      .s_axi_control_BVALID(s_axi_control_BVALID),
      .s_axi_control_BREADY(s_axi_control_BREADY),
      .s_axi_control_BRESP(s_axi_control_BRESP),
      .s_axi_control_ARVALID(s_axi_control_ARVALID),
      .s_axi_control_ARREADY(s_axi_control_ARREADY),
      .s_axi_control_ARADDR(s_axi_control_ARADDR),
      .s_axi_control_RVALID(s_axi_control_RVALID),
      .s_axi_control_RREADY(s_axi_control_RREADY),
      .s_axi_control_RDATA(s_axi_control_RDATA),
      .s_axi_control_RRESP(s_axi_control_RRESP)
  );
endmodule
