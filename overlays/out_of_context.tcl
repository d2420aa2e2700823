# Places and routes each kernel of rtl/ alone, and reports its timing. Reports go to BUILD/ooc.

source [file join [file dirname [info script]] common.tcl]
read_arguments part clock_mhz build
check_clock $clock_mhz 1000

set folder [file join $build ooc]
set period [format %.3f [expr {1000.0 / $clock_mhz}]]
set constraints [file join $folder clock.xdc]
file mkdir $folder
set stream [open $constraints w]
puts $stream "create_clock -name ap_clk -period $period \[get_ports ap_clk\]"
close $stream

set table [list [format "%-16s %9s %9s %9s" kernel "setup ns" "hold ns" "Fmax MHz"]]
set late {}
foreach kernel $spec::kernels {
    create_project -in_memory -part $part
    read_verilog -sv [rtl_sources]
    read_xdc -mode out_of_context [list $constraints]
    synth_design -mode out_of_context -top $kernel -part $part
    opt_design
    place_design
    phys_opt_design
    route_design
    write_reports [file join $folder $kernel]
    lassign [slacks] setup hold
    set fmax [expr {1000.0 / ($period - $setup)}]
    lappend table [format "%-16s %9.3f %9.3f %9.1f" $kernel $setup $hold $fmax]
    if {$setup < 0 || $hold < 0} {
        lappend late $kernel
    }
    close_project
}

puts [join $table \n]
if {[llength $late]} {
    fail "timing at $clock_mhz MHz is missed by [join $late {, }]; see $folder"
}
