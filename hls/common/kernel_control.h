// The registers that all three kernels share.
#pragma once

#include "beamscout_spec.h"

namespace beamscout {

typedef ap_uint<32> register_word_t;
typedef decltype(status_word_t::errors) errors_t;
typedef decltype(status_word_t::value) value_t;

// Ends a job. `kept` is the previous job's status word: it holds the serial and the sticky errors.
template <int CODE, int PARALLEL, int CAPACITY>
void finish_job(register_word_t command, errors_t errors, value_t value, register_word_t &kept,
                register_word_t &status, register_word_t &identity, register_word_t &build) {
#pragma HLS inline
    identity_word_t who;
    who.kernel = CODE;
    who.version = VERSION;
    identity = who.pack();

    build_word_t sizes;
    sizes.parallel = PARALLEL;
    sizes.capacity = CAPACITY;
    build = sizes.pack();

    const bool identifies = command_word_t(command).op == OP_IDENTIFY;
    status_word_t state(kept);
    state.errors = identifies ? errors_t(0) : errors_t(state.errors | errors);
    state.serial += 1;
    state.value = value;
    kept = state.pack();
    status = kept;
}

} // namespace beamscout
