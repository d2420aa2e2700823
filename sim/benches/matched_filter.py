"""``matched_filter`` against the bit-true model and the HLS C++."""

from functools import partial

from beamscout.kernels import packets, spec, timing
from sim.benches.bench import StreamBench, test
from sim.jobs import radar


def random_job(bench, beams, pairs):
    sweep = radar.random_sweep(bench.rng, beams, pairs)
    return radar.filter_job(sweep, **radar.filter_registers(bench.rng))


@test
async def random_jobs_back_to_back_under_stalls(dut):
    bench = await StreamBench.open(dut)
    bench.stall_streams(0.3)
    shapes = [(4 * bench.parallel, 1), (bench.parallel, 2), (2, 3), (1, 10), (1, 1)]
    await bench.run(*(random_job(bench, *shape) for shape in shapes))


@test
async def corners(dut):
    bench = await StreamBench.open(dut)
    for name, sweep in radar.corner_sweeps(1).items():
        await bench.run(radar.filter_job(sweep), label=name)
    for name in ("zero", "a fence"):  # with these registers a power equals its limit
        await bench.run(radar.filter_job(radar.corner_sweeps(1)[name], threshold=0, contrast=128))
    await bench.run(radar.filter_job(radar.corner_sweeps(spec.MAX_PAIRS)["full scale"]))


@test
async def a_blocked_output_holds_the_input_and_loses_nothing(dut):
    bench = await StreamBench.open(dut)
    job = radar.filter_job(radar.random_sweep(bench.rng, 5, 1), threshold=0, contrast=0)
    await bench.block(job, 5 * timing.beam_cycles(1, bench.parallel) + 2500)
    if bench.has_counters:
        assert await bench.counter("stall_cycles") > 0


@test
async def the_input_never_stalls(dut):
    bench = await StreamBench.open(dut)
    beams, pairs = 3, max(1, bench.parallel // 2)
    job = radar.filter_job(radar.random_sweep(bench.rng, beams, pairs), threshold=0, contrast=0)
    await bench.run(job)
    if bench.has_counters:
        cells = packets.unpack_cells(job.expected, pairs)
        model = timing.sweep_cycles(beams, pairs, cells.beam, bench.parallel)
        assert await bench.counter("stall_cycles") == 0
        assert await bench.counter("busy_cycles") == model.matched_filter
        elapsed = await bench.counter("last_cycle") - await bench.counter("first_cycle")
        assert elapsed + 1 == model.matched_filter


@test
async def malformed_packets(dut):
    bench = await StreamBench.open(dut)
    bench.stall_streams(0.1)
    # The last of these is still draining when its results have left.
    for spoil in (radar.too_short, radar.too_long, partial(radar.too_long, least=1500)):
        bad = spoil(random_job(bench, 2, 1), bench.rng, bench.beat_bytes)
        await bench.survive(bad, random_job(bench, 1, 1))


@test
async def bad_commands(dut):
    bench = await StreamBench.open(dut)
    mistakes = [{"beams": 0}, {"beams": spec.MAX_BEAMS + 1}, {"pairs": 0}, {"op": 2}]
    await bench.refuse(random_job(bench, 1, 1), [*mistakes, {"pairs": spec.MAX_PAIRS + 1}])


@test
async def reset_in_mid_job(dut):
    bench = await StreamBench.open(dut)
    beam = timing.beam_cycles(1, bench.parallel)
    for cycles in (beam * 7 // 8, beam + 200, beam + 512 + 50):
        await bench.interrupt(random_job(bench, 2, 1), cycles)
        await bench.run(random_job(bench, 1, 1))
