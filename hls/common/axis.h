// AXI4-Stream words with TLAST.
#pragma once

#include <ap_int.h>
#include <hls_stream.h>
