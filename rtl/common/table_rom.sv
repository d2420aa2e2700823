// One of the spec's tables in block RAM: 512 words of two signed numbers. Latency 1.
module table_rom #(
    parameter beamscout_tables_pkg::rom_t CONTENTS = '{default: '0}
) (
    input  logic               clk_i,
    input  logic        [ 8:0] address_i,
    output logic signed [17:0] first_o,
    output logic signed [17:0] second_o
);
  (* rom_style = "block" *) logic [35:0] words[512];

  initial for (int i = 0; i < 512; i++) words[i] = CONTENTS[i];
  always_ff @(posedge clk_i) {first_o, second_o} <= words[address_i];
endmodule
