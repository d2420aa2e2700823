# Synthesises one kernel into <working folder>/<kernel>/solution, then co-simulates or exports it.
# tools/hls_flow.py runs this. vitis-run passes no arguments, so they come from the environment:
#   HLS_KERNEL  matched_filter, music or ucb
#   HLS_STEP    synth, cosim or export
#   HLS_SCRIPT  the testbench's script, for cosim
#   PART, CLOCK_MHZ

proc build_kernel {root} {
    set kernel $::env(HLS_KERNEL)
    set step $::env(HLS_STEP)
    if {$step ni {synth cosim export}} {
        error "HLS_STEP is $step; give synth, cosim or export"
    }
    set flags "-std=c++14"
    foreach folder {common matched_filter music ucb} {
        append flags " -I$root/$folder"
    }

    open_project -reset $kernel
    set_top $kernel
    add_files $root/$kernel/$kernel.cpp -cflags $flags
    add_files -tb $root/host/testbench.cpp -cflags "$flags -I$root/host -DCALL=call_$kernel"
    # Only the Vivado flow honours the registers' offsets.
    open_solution -reset solution -flow_target vivado
    set_part $::env(PART)
    create_clock -period [format %.3f [expr {1000.0 / $::env(CLOCK_MHZ)}]] -name default
    # Reset reaches the state machines and the variables whose pragmas ask for it, and no RAM.
    config_rtl -reset control

    csynth_design
    if {$step eq "cosim"} {
        cosim_design -rtl verilog -argv $::env(HLS_SCRIPT)
    } elseif {$step eq "export"} {
        export_design -format ip_catalog -rtl verilog \
            -vendor beamscout -library hls -ipname $kernel -version 1.0
    }
}

# After an error that nothing catches, vitis_hls would wait at its prompt.
if {[catch {build_kernel [file dirname [file normalize [info script]]]} message]} {
    puts stderr "ERROR: $message"
    exit 1
}
exit 0
