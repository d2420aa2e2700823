// Holds each arm's mean and 1 / sqrt(n), and finds the best arm of a range, PARALLEL arms a clock.
// done_o follows start_i by a clock for each row that the range touches, plus 4 + log2(PARALLEL).
module arm_scan
  import beamscout_pkg::*;
#(
    parameter  int PARALLEL  = DEFAULT_PARALLEL,
    localparam int ARM_BITS  = $clog2(UCB_ARMS),
    localparam int GAIN_BITS = SCALE_BITS + ROOT_LOG_BITS - SCALE_FRAC
) (
    input  logic                 clk_i,
    input  logic                 rst_i,
    input  logic                 write_i,
    input  logic [ ARM_BITS-1:0] write_arm_i,
    input  logic                 tried_i,
    input  reward_t              mean_i,
    input  inverse_root_t        root_i,
    input  logic                 start_i,      // the next four stay until done_o
    input  logic [ ARM_BITS-1:0] first_i,
    input  logic [ ARM_BITS-1:0] last_i,
    input  logic [ UCB_ARMS-1:0] enable_i,
    input  logic [GAIN_BITS-1:0] gain_i,       // scale * sqrt(ln t)
    output logic                 done_o,
    output logic                 found_o,
    output logic [ ARM_BITS-1:0] arm_o
);
  localparam int LEVELS = $clog2(PARALLEL), ROWS = UCB_ARMS / PARALLEL, LATENCY = 3 + LEVELS;
  localparam int MEAN_SHIFT = ROOT_LOG_FRAC + INVERSE_ROOT_FRAC - REWARD_FRAC;
  typedef logic [GAIN_BITS+INVERSE_ROOT_BITS-1:0] quality_t;
  typedef logic [ARM_BITS-1:0] arm_t;

  // One unsigned comparison of keys ranks the enabled over the rest, then the untried, then by
  // quality. The untried all have quality 0, so they tie.
  typedef struct packed {
    logic     enabled, untried;
    quality_t quality;
  } key_t;
  typedef struct packed {
    key_t key;
    arm_t arm;
  } entry_t;

  logic [$clog2(ROWS)-1:0] row_q;
  logic running_q, last_row;
  logic [LATENCY-1:0] last_q;
  entry_t tree_q[1:2*PARALLEL-1], best_q;  // node n is the better of 2 n and 2 n + 1

  assign last_row = running_q && row_q == last_i[ARM_BITS-1:LEVELS];
  assign {found_o, arm_o} = {best_q.key.enabled, best_q.arm};

  always_ff @(posedge clk_i) begin
    row_q <= start_i ? first_i[ARM_BITS-1:LEVELS] : row_q + 1'b1;
    running_q <= start_i || (running_q && !last_row);
    {done_o, last_q} <= {last_q, last_row};
    if (start_i) best_q <= '0;
    else if (tree_q[1].key.enabled && tree_q[1].key > best_q.key) best_q <= tree_q[1];
    if (rst_i) {running_q, last_q, done_o} <= '0;
  end

  for (genvar lane = 0; lane < PARALLEL; lane++) begin : g_lane
    (* ram_style = "distributed" *) logic [REWARD_BITS+INVERSE_ROOT_BITS:0] terms[ROWS];
    arm_t arm;
    arm_t [1:0] arm_q;
    logic [1:0] enabled_q, tried_q;
    reward_t [1:0] mean_q;
    inverse_root_t root_q;
    quality_t bonus_q;

    assign arm = arm_t'(32'(row_q) * PARALLEL + lane);

    always_ff @(posedge clk_i) begin
      if (write_i && 32'(write_arm_i) % PARALLEL == lane)
        terms[write_arm_i[ARM_BITS-1:LEVELS]] <= {tried_i, mean_i, root_i};
      {tried_q[0], mean_q[0], root_q} <= terms[row_q];
      {enabled_q[0], arm_q[0]} <= {running_q && enable_i[arm] && arm >= first_i && arm <= last_i, arm};
      {enabled_q[1], tried_q[1], mean_q[1], arm_q[1]} <= {enabled_q[0], tried_q[0], mean_q[0], arm_q[0]};
      bonus_q <= quality_t'(gain_i) * quality_t'(root_q);
      tree_q[PARALLEL+lane] <= {
        enabled_q[1], !tried_q[1], tried_q[1] ? bonus_q + (quality_t'(mean_q[1]) << MEAN_SHIFT) : '0, arm_q[1]
      };
    end
  end

  for (genvar n = 1; n < PARALLEL; n++) begin : g_node
    always_ff @(posedge clk_i) tree_q[n] <= tree_q[2*n+1].key > tree_q[2*n].key ? tree_q[2*n+1] : tree_q[2*n];
  end
endmodule
