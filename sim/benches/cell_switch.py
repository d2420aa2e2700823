"""``cell_switch`` carries packets whole along each route, and no other way."""

import cocotb
import numpy as np
from cocotb.triggers import ClockCycles
from cocotbext.axi import AxiStreamSink, AxiStreamSource

from beamscout.kernels import spec
from beamscout.kernels.registers import Route
from sim.benches.bench import pauses, power_up, reset, stream, test

PATHS = {
    Route.CHAIN: {"filter": "cells", "estimates": "results"},
    Route.MATCHED_FILTER: {"filter": "results"},
    Route.MUSIC: {"host": "cells", "estimates": "results"},
}


@test
async def routes(dut):
    rng = np.random.default_rng(cocotb.RANDOM_SEED)
    await power_up(dut)
    sources = {name: stream(AxiStreamSource, dut, name) for name in ("filter", "host", "estimates")}
    sinks = {name: stream(AxiStreamSink, dut, name) for name in ("cells", "results")}
    for port in (*sources.values(), *sinks.values()):
        port.set_pause_generator(pauses(rng, 0.3))
    for route, paths in PATHS.items():
        dut.route.value = int(route)
        await reset(dut)
        sent = {name: rng.bytes(8 * 100) for name in sources}
        for name, source in sources.items():
            source.send_nowait(sent[name])
        for source, sink in paths.items():
            assert (await sinks[sink].recv()).tdata == sent[source]
        await ClockCycles(dut.ap_clk, 300)
        assert all(sink.empty() for sink in sinks.values())
        assert {name for name, source in sources.items() if source.idle()} == set(paths)


@test
async def the_fifo_fills_and_loses_nothing(dut):
    await power_up(dut)
    source, sink = stream(AxiStreamSource, dut, "filter"), stream(AxiStreamSink, dut, "cells")
    dut.route.value = int(Route.CHAIN)
    await reset(dut)
    sent = np.random.default_rng(cocotb.RANDOM_SEED).bytes(8 * (spec.FIFO_WORDS + 9))
    sink.pause = True
    source.send_nowait(sent)
    await ClockCycles(dut.ap_clk, spec.FIFO_WORDS)
    assert dut.filter_TREADY.value
    await ClockCycles(dut.ap_clk, 20)
    assert not dut.filter_TREADY.value
    sink.pause = False
    assert (await sink.recv()).tdata == sent
