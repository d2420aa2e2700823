# What the Vivado scripts share. Each takes NAME=VALUE arguments; mk/overlay.mk gives them.

set root [file dirname [file dirname [file normalize [info script]]]]
set generated [file join $root overlays generated]
source [file join $generated spec.tcl]

proc fail {message} {
    puts stderr "error: $message"
    exit 1
}

# Sets a global variable for each name, from its argument.
proc read_arguments {args} {
    foreach name $args {
        set given [lsearch -inline $::argv $name=?*]
        if {$given eq ""} {
            fail "give $name=VALUE after -tclargs"
        }
        set ::$name [string range $given [string length $name=] end]
    }
}

proc check_clock {mhz most} {
    if {![string is double -strict $mhz] || $mhz < 10 || $mhz > $most} {
        fail "CLOCK_MHZ is $mhz; give a number from 10 to $most"
    }
}

# Packages come first.
proc rtl_sources {} {
    set files [lsort [glob -directory [file join $::root rtl] */*.sv]]
    concat [lsearch -all -inline $files *_pkg.sv] [lsearch -all -inline -not $files *_pkg.sv]
}

# Returns the open design's worst setup and hold slack, in ns.
proc slacks {} {
    set slacks {}
    foreach kind {max min} {
        set slack [get_property -quiet SLACK [get_timing_paths -delay_type $kind -max_paths 1]]
        if {![string is double -strict $slack]} {
            fail "the design has no timed path, so its clock is missing"
        }
        lappend slacks $slack
    }
    return $slacks
}

proc write_reports {stem} {
    report_timing_summary -file ${stem}_timing.rpt
    report_utilization -hierarchical -file ${stem}_utilization.rpt
}
