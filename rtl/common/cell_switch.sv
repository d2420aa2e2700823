// Joins the radar kernels through a FIFO, or lends either one to the host. Latency 2.
// Change route only between jobs.
module cell_switch
  import beamscout_pkg::*;
(
    input  logic        ap_clk,
    input  logic        ap_rst_n,
    input  logic [ 1:0] route,             // ROUTE_*
    input  logic [63:0] filter_TDATA,      // from matched_filter
    input  logic        filter_TLAST,
    input  logic        filter_TVALID,
    output logic        filter_TREADY,
    input  logic [63:0] host_TDATA,        // cells for music alone
    input  logic        host_TLAST,
    input  logic        host_TVALID,
    output logic        host_TREADY,
    output logic [63:0] cells_TDATA,       // to music
    output logic        cells_TLAST,
    output logic        cells_TVALID,
    input  logic        cells_TREADY,
    input  logic [63:0] estimates_TDATA,   // from music
    input  logic        estimates_TLAST,
    input  logic        estimates_TVALID,
    output logic        estimates_TREADY,
    output logic [63:0] results_TDATA,     // to the host
    output logic        results_TLAST,
    output logic        results_TVALID,
    input  logic        results_TREADY
);
  logic from_host, to_host, room, queued;
  logic [$clog2(FIFO_WORDS):0] unused_stored;

  assign from_host = 32'(route) == ROUTE_MUSIC;
  assign to_host = 32'(route) == ROUTE_MATCHED_FILTER;
  assign filter_TREADY = room && !from_host;
  assign host_TREADY = room && from_host;

  axis_fifo #(.WIDTH(65), .DEPTH(FIFO_WORDS)) u_fifo (
      .clk_i      (ap_clk),
      .rst_i      (!ap_rst_n),
      .in_valid_i (from_host ? host_TVALID : filter_TVALID),
      .in_ready_o (room),
      .in_data_i  (from_host ? {host_TLAST, host_TDATA} : {filter_TLAST, filter_TDATA}),
      .out_valid_o(queued),
      .out_ready_i(to_host ? results_TREADY : cells_TREADY),
      .out_data_o ({cells_TLAST, cells_TDATA}),
      .stored_o   (unused_stored)
  );

  assign cells_TVALID = queued && !to_host;
  assign estimates_TREADY = results_TREADY && !to_host;
  assign {results_TVALID, results_TLAST, results_TDATA} =
      to_host ? {queued, cells_TLAST, cells_TDATA}
              : {estimates_TVALID, estimates_TLAST, estimates_TDATA};
endmodule
