// Times one job. Kernels that share a clock and a reset share the time base too.
module cycle_counters #(
    parameter int BITS = 32
) (
    input  logic            clk_i,
    input  logic            rst_i,
    input  logic            clear_i,
    input  logic            busy_i,
    input  logic            stall_i,
    output logic [BITS-1:0] first_o,  // time of the first busy clock, modulo 2^BITS
    output logic [BITS-1:0] last_o,   // and of the last
    output logic [BITS-1:0] busy_o,   // saturates
    output logic [BITS-1:0] stalls_o  // saturates
);
  logic [BITS-1:0] now_q;

  always_ff @(posedge clk_i) begin
    now_q <= rst_i ? '0 : now_q + 1'b1;
    if (busy_i && busy_o == '0) first_o <= now_q;
    if (busy_i) last_o <= now_q;
    if (busy_i && busy_o != '1) busy_o <= busy_o + 1'b1;
    if (stall_i && stalls_o != '1) stalls_o <= stalls_o + 1'b1;
    if (rst_i || clear_i) {first_o, last_o, busy_o, stalls_o} <= '0;
  end
endmodule
