// One stage of the Golay recursion, on LANES complex samples a clock. Latency 1; one bit of growth.
//   a'[n] = a[n] + WEIGHT b[n - DELAY]
//   b'[n] = a[n] - WEIGHT b[n - DELAY]
module golay_stage #(
    parameter int LANES  = 8,
    parameter int WIDTH  = 12,
    parameter int DELAY  = 1,
    parameter int WEIGHT = 1
) (
    input  logic                          clk_i,
    input  logic                          rst_i,
    input  logic                          valid_i,
    input  logic [2*LANES-1:0][WIDTH-1:0] a_i,      // signed; I and Q in turn, earliest first
    input  logic [2*LANES-1:0][WIDTH-1:0] b_i,
    output logic [2*LANES-1:0][  WIDTH:0] a_o,
    output logic [2*LANES-1:0][  WIDTH:0] b_o
);
  logic [2*LANES-1:0][WIDTH-1:0] late;

  if (DELAY >= LANES) begin : g_whole_beats
    delay_line #(.WIDTH(2 * LANES * WIDTH), .DEPTH(DELAY / LANES)) u_delay (
        .clk_i, .rst_i, .enable_i(valid_i), .data_i(b_i), .data_o(late)
    );
  end else begin : g_across_lanes
    delay_line #(.WIDTH(2 * DELAY * WIDTH), .DEPTH(1)) u_delay (
        .clk_i, .rst_i, .enable_i(valid_i),
        .data_i(b_i[2*LANES-1-:2*DELAY]), .data_o(late[2*DELAY-1:0])
    );
    assign late[2*LANES-1:2*DELAY] = b_i[2*(LANES-DELAY)-1:0];
  end

  for (genvar i = 0; i < 2 * LANES; i++) begin : g_lane
    logic signed [WIDTH:0] a, b;
    assign a = (WIDTH + 1)'(signed'(a_i[i]));
    assign b = (WIDTH + 1)'(signed'(late[i]));
    always_ff @(posedge clk_i) begin
      a_o[i] <= WEIGHT > 0 ? a + b : a - b;
      b_o[i] <= WEIGHT > 0 ? a - b : a + b;
    end
  end
endmodule
