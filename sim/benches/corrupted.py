"""A bench that must fail: one bit of its expected answer is wrong."""

from dataclasses import replace

from sim.benches import ucb
from sim.benches.bench import Bench, StreamBench, test
from sim.jobs import bandit, radar


async def run(dut, flip):
    if dut._name == "ucb":
        choice = bandit.User(0, 0, 4).choose()
        await ucb.run(await Bench.open(dut), [replace(choice, arm=choice.arm ^ flip)])
        return
    is_music = dut._name == "music"
    job = (
        radar.music_job(radar.corner_cells(6))
        if is_music
        else radar.filter_job(radar.corner_sweeps(1)["rising"])
    )
    job.expected[-2] ^= flip
    await (await StreamBench.open(dut)).run(job)


@test
async def no_wrong_bit(dut):
    await run(dut, 0)


@test
async def one_wrong_bit(dut):
    await run(dut, 1)
