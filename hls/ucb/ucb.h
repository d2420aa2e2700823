// Takes a reward; returns the arm with the highest mean + scale * sqrt(ln t / n).
// docs/kernels/ucb.md is the data sheet.
#pragma once

#include "kernel_control.h"

void ucb(beamscout::register_word_t command, beamscout::register_word_t &status,
         beamscout::register_word_t &identity, beamscout::register_word_t &build,
         beamscout::scale_t scale, beamscout::ucb_count_t count, beamscout::ucb_total_t total,
         beamscout::ucb_enable_t enable, beamscout::ucb_count_t &arm_count,
         beamscout::ucb_total_t &arm_total);
