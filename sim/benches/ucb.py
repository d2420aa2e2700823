"""``ucb`` against the bit-true model and the HLS C++."""

from cocotb.triggers import ClockCycles

from beamscout.kernels import spec, timing
from beamscout.kernels.registers import COMMAND, Op
from sim.benches.bench import Bench, test
from sim.jobs import bandit
from sim.jobs.bandit import User
from sim.soak import run_command


async def run(bench, commands):
    for command in commands:
        await bench.set(**command.arguments)
        await bench.start(command.word)
        arm = await bench.finish(command.errors, pause=30)
        assert command.arm in (None, arm)
        assert run_command(bench.cpp.ucb.port, command) == arm
        if command.statistics:
            assert (
                await bench.get("arm_count"),
                await bench.get("arm_total"),
            ) == command.statistics
        if command.errors:
            await bench.identify()


@test
async def users_learn_side_by_side(dut):
    bench = await Bench.open(dut)
    await run(bench, bandit.play(bench.rng, [User(0, 0, 7), User(15, 7, 10), User(6, 249, 7)], 200))
    bench.stall(bench.channels(), 0.3)
    await run(bench, bandit.play(bench.rng, bandit.random_users(bench.rng), 40))


@test
async def every_arm_can_win(dut):
    bench = await Bench.open(dut)
    user = User(3, 0, spec.UCB_ARMS)
    await run(bench, [user.assign(), *(user.step(arm, arm) for arm in range(spec.UCB_ARMS))])


@test
async def ties_go_to_the_lowest_arm(dut):
    await run(await Bench.open(dut), bandit.ties(User(1, 5, 10)))


@test
async def near_ties(dut):
    bench = await Bench.open(dut)
    await run(bench, bandit.near_ties(bench.rng, User(2, 62, 4), 40))


@test
async def counters_pass_two_to_the_32(dut):
    await run(await Bench.open(dut), bandit.full_counters(User(4, 100, 4)))


@test
async def bad_commands_change_nothing(dut):
    await run(await Bench.open(dut), bandit.mistakes(User(9, 30, 5)))


@test
async def cycles_follow_the_model(dut):
    bench = await Bench.open(dut)
    user = User(0, 0, 32)
    await run(bench, [user.assign(), user.step(0, 1)])
    if bench.has_counters:
        assert await bench.counter("busy_cycles") == timing.ucb_cycles(32, bench.parallel)


@test
async def reset_in_mid_job_forgets_everything(dut):
    bench = await Bench.open(dut)
    for cycles in (1, 8, 17):
        await run(bench, bandit.play(bench.rng, [User(7, 0, 3), User(8, 253, 3)], 8))
        await bench.start(COMMAND.pack(op=Op.RUN, user=7, value=5))
        await ClockCycles(dut.ap_clk, cycles)
        await bench.reset()
        fresh = User(7, 0, spec.UCB_ARMS)  # after a reset every user has every arm
        await run(bench, [fresh.choose(), fresh.read(1), fresh.read(255), fresh.step(0, 9)])
