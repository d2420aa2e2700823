// The kernels as the overlay joins them, behind one control bus. The radar and the bandit have
// their own clocks and resets, so that simulating one costs nothing for the other.
module harness
  import beamscout_pkg::*;
#(
    parameter int LANES    = DEFAULT_LANES,
    parameter int PARALLEL = DEFAULT_PARALLEL
) (
    input  logic                    radar_clk,
    input  logic                    radar_rst_n,
    input  logic                    ucb_clk,
    input  logic                    ucb_rst_n,
    input  logic [             1:0] route,
    // AXI4-Lite. Bit k of each handshake belongs to kernel k: matched_filter, music, ucb.
    input  logic [ADDRESS_BITS-1:0] address,
    input  logic [            31:0] wdata,
    input  logic [             2:0] wvalid,
    output logic [             2:0] bvalid,
    input  logic [             2:0] arvalid,
    output logic [             2:0] rvalid,
    output logic [            31:0] rdata          [3],
    input  logic [    32*LANES-1:0] samples_TDATA,
    input  logic                    samples_TLAST,
    input  logic                    samples_TVALID,
    output logic                    samples_TREADY,
    input  logic [            63:0] host_TDATA,
    input  logic                    host_TLAST,
    input  logic                    host_TVALID,
    output logic                    host_TREADY,
    output logic [            63:0] results_TDATA,
    output logic                    results_TLAST,
    output logic                    results_TVALID,
    input  logic                    results_TREADY
);
  logic [63:0] filter_TDATA, cells_TDATA, estimates_TDATA;
  logic filter_TLAST, filter_TVALID, filter_TREADY, cells_TLAST, cells_TVALID, cells_TREADY;
  logic estimates_TLAST, estimates_TVALID, estimates_TREADY;

  // Each kernel answers in the clock after it takes a request, so the READYs tell nothing more.
  `define CONTROL_PORT(k) \
      .interrupt(), \
      .s_axi_control_AWVALID(wvalid[k]), .s_axi_control_AWREADY(), .s_axi_control_AWADDR(address), \
      .s_axi_control_WVALID(wvalid[k]), .s_axi_control_WREADY(), .s_axi_control_WDATA(wdata), \
      .s_axi_control_WSTRB('1), \
      .s_axi_control_BVALID(bvalid[k]), .s_axi_control_BREADY(1'b1), .s_axi_control_BRESP(), \
      .s_axi_control_ARVALID(arvalid[k]), .s_axi_control_ARREADY(), .s_axi_control_ARADDR(address), \
      .s_axi_control_RVALID(rvalid[k]), .s_axi_control_RREADY(1'b1), .s_axi_control_RDATA(rdata[k]), \
      .s_axi_control_RRESP()

  // verilator lint_off PINCONNECTEMPTY
  matched_filter #(.LANES(LANES)) u_matched_filter (
      .ap_clk(radar_clk), .ap_rst_n(radar_rst_n), `CONTROL_PORT(0),
      .samples_TKEEP('1), .samples_TSTRB('1), .cells_TKEEP(), .cells_TSTRB(),
      .cells_TDATA(filter_TDATA), .cells_TLAST(filter_TLAST), .cells_TVALID(filter_TVALID),
      .cells_TREADY(filter_TREADY), .*
  );
  cell_switch u_switch (.ap_clk(radar_clk), .ap_rst_n(radar_rst_n), .*);
  music u_music (
      .ap_clk(radar_clk), .ap_rst_n(radar_rst_n), `CONTROL_PORT(1),
      .cells_TKEEP('1), .cells_TSTRB('1), .estimates_TKEEP(), .estimates_TSTRB(), .*
  );
  ucb #(.PARALLEL(PARALLEL)) u_ucb (.ap_clk(ucb_clk), .ap_rst_n(ucb_rst_n), `CONTROL_PORT(2));
  // verilator lint_on PINCONNECTEMPTY
  `undef CONTROL_PORT
endmodule
