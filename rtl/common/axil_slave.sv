// Turns AXI4-Lite into one-clock read and write strobes. Every access succeeds.
module axil_slave
  import beamscout_pkg::*;
(
    input  logic                    clk_i,
    input  logic                    rst_i,
    input  logic                    s_axi_control_AWVALID,
    output logic                    s_axi_control_AWREADY,
    input  logic [ADDRESS_BITS-1:0] s_axi_control_AWADDR,
    input  logic                    s_axi_control_WVALID,
    output logic                    s_axi_control_WREADY,
    input  logic [            31:0] s_axi_control_WDATA,
    input  logic [             3:0] s_axi_control_WSTRB,
    output logic                    s_axi_control_BVALID,
    input  logic                    s_axi_control_BREADY,
    output logic [             1:0] s_axi_control_BRESP,
    input  logic                    s_axi_control_ARVALID,
    output logic                    s_axi_control_ARREADY,
    input  logic [ADDRESS_BITS-1:0] s_axi_control_ARADDR,
    output logic                    s_axi_control_RVALID,
    input  logic                    s_axi_control_RREADY,
    output logic [            31:0] s_axi_control_RDATA,
    output logic [             1:0] s_axi_control_RRESP,
    output logic [             3:0] write_bytes_o,          // all 0 when nothing is written
    output logic [ADDRESS_BITS-3:0] write_word_o,
    output logic [            31:0] write_data_o,
    output logic                    read_o,
    output logic [ADDRESS_BITS-3:0] read_word_o,
    input  logic [            31:0] read_data_i             // in the clock of read_o
);
  // A write is taken a clock after both its halves are on offer: AXI forbids a path through
  // logic from an input to an output.
  logic writing_q;
  logic unused;

  assign unused = ^{s_axi_control_AWADDR[1:0], s_axi_control_ARADDR[1:0]};
  assign {s_axi_control_AWREADY, s_axi_control_WREADY} = {2{writing_q}};
  assign {s_axi_control_BRESP, s_axi_control_RRESP} = '0;
  assign s_axi_control_ARREADY = !s_axi_control_RVALID;
  assign write_bytes_o = writing_q ? s_axi_control_WSTRB : '0;
  assign write_word_o = s_axi_control_AWADDR[ADDRESS_BITS-1:2];
  assign write_data_o = s_axi_control_WDATA;
  assign read_o = s_axi_control_ARVALID && s_axi_control_ARREADY;
  assign read_word_o = s_axi_control_ARADDR[ADDRESS_BITS-1:2];

  always_ff @(posedge clk_i) begin
    writing_q <= s_axi_control_AWVALID && s_axi_control_WVALID && !writing_q
        && !s_axi_control_BVALID;
    s_axi_control_BVALID <= writing_q || (s_axi_control_BVALID && !s_axi_control_BREADY);
    s_axi_control_RVALID <= read_o || (s_axi_control_RVALID && !s_axi_control_RREADY);
    if (read_o) s_axi_control_RDATA <= read_data_i;
    if (rst_i) {writing_q, s_axi_control_BVALID, s_axi_control_RVALID} <= '0;
  end

  // Responses answer requests one for one, so at most one of each kind is owed.
  logic address_owed_q, data_owed_q, read_owed_q, written, answered;
  assign written  = s_axi_control_BVALID && s_axi_control_BREADY;
  assign answered = s_axi_control_RVALID && s_axi_control_RREADY;

  always_ff @(posedge clk_i) begin
    address_owed_q <= !rst_i && (address_owed_q ^ written ^ (s_axi_control_AWVALID && s_axi_control_AWREADY));
    data_owed_q <= !rst_i && (data_owed_q ^ written ^ (s_axi_control_WVALID && s_axi_control_WREADY));
    read_owed_q <= !rst_i && (read_owed_q ^ answered ^ read_o);
    if (!rst_i) begin
      one_response_a_write : assert ({address_owed_q, data_owed_q} == {2{s_axi_control_BVALID}});
      one_response_a_read : assert (read_owed_q == s_axi_control_RVALID);
    end
  end

  axis_checker #(.WIDTH(ADDRESS_BITS)) u_check_write_address (
      .clk_i, .rst_i, .valid_i(s_axi_control_AWVALID), .ready_i(s_axi_control_AWREADY),
      .data_i(s_axi_control_AWADDR)
  );
  axis_checker #(.WIDTH(36)) u_check_write_data (
      .clk_i, .rst_i, .valid_i(s_axi_control_WVALID), .ready_i(s_axi_control_WREADY),
      .data_i({s_axi_control_WSTRB, s_axi_control_WDATA})
  );
  axis_checker #(.WIDTH(ADDRESS_BITS)) u_check_read_address (
      .clk_i, .rst_i, .valid_i(s_axi_control_ARVALID), .ready_i(s_axi_control_ARREADY),
      .data_i(s_axi_control_ARADDR)
  );
  axis_checker #(.WIDTH(2)) u_check_response (
      .clk_i, .rst_i, .valid_i(s_axi_control_BVALID), .ready_i(s_axi_control_BREADY),
      .data_i(s_axi_control_BRESP)
  );
  axis_checker #(.WIDTH(32)) u_check_read (
      .clk_i, .rst_i, .valid_i(s_axi_control_RVALID), .ready_i(s_axi_control_RREADY),
      .data_i(s_axi_control_RDATA)
  );
endmodule
