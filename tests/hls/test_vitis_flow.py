"""The Vitis flow, against stand-ins. The files that they leave follow Vitis's, but are made up."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from beamscout.backends import hls, native
from beamscout.kernels.registers import KERNELS, UCB
from tests import tcl_recorder
from tools import hls_flow

SCRIPT = hls_flow.SOURCES / "vitis.tcl"
SET_UP = ["open_project", "set_top", "add_files", "add_files", "open_solution", "set_part"]
SET_UP += ["create_clock", "config_rtl", "csynth_design"]
LAST = {"synth": [], "cosim": ["cosim_design"], "export": ["export_design"]}
COMMANDS = dict.fromkeys([*SET_UP, "cosim_design", "export_design"], "")
each_kernel = pytest.mark.parametrize("kernel", KERNELS, ids=lambda kernel: kernel.name)


def record(kernel, step, commands=COMMANDS, check=True):
    env = {"HLS_KERNEL": kernel, "HLS_STEP": step, "HLS_SCRIPT": "jobs.txt"}
    env |= {"PART": "xcpart", "CLOCK_MHZ": 250}
    return tcl_recorder.record(SCRIPT, commands, env=env, check=check)


@each_kernel
@pytest.mark.parametrize("step", LAST)
def test_the_tcl_gives_each_step_its_commands(kernel, step):
    recording = record(kernel.name, step)
    assert [call.name for call in recording.calls] == SET_UP + LAST[step]
    calls = {call.name: call for call in recording.calls}
    assert calls["open_project"].args[-1] == calls["set_top"].args[0] == kernel.name
    assert calls["open_solution"].args == ("-reset", "solution", "-flow_target", "vivado")
    assert calls["set_part"].args == ("xcpart",)
    assert float(calls["create_clock"].option("-period")) == 4
    if step == "cosim":
        assert calls["cosim_design"].option("-argv") == "jobs.txt"
    if step == "export":
        vlnv = map(calls["export_design"].option, ["-vendor", "-library", "-ipname", "-version"])
        assert ":".join(vlnv) == f"beamscout:hls:{kernel.name}:1.0"


@pytest.mark.parametrize("failing", ["csynth_design", "cosim_design"])
def test_an_error_in_vitis_fails_the_script(failing):
    recording = record("ucb", "cosim", COMMANDS | {failing: "error broken"}, check=False)
    assert (recording.status, recording.calls[-1].name) == (1, failing)


@each_kernel
def test_the_files_that_vitis_is_given_have_the_ports_of_the_spec_and_the_rtl(kernel):
    def preprocess(call):
        source = next(word for word in call.args if word.endswith(".cpp"))
        flags = [*call.option("-cflags").split(), "-isystem", hls.amd_headers()]
        return subprocess.check_output([hls.compiler(), "-E", "-P", *flags, source], text=True)

    design, testbench = map(preprocess, record(kernel.name, "synth").named("add_files"))
    assert f"call_{kernel.name}(job);" in testbench
    pragmas = re.findall(r"#pragma HLS interface (.*)", design)
    options = [dict(re.findall(r"(\w+) ?= ?(\w+)", pragma)) for pragma in pragmas]
    ports = {option["port"]: option for option in options}
    signature = re.search(rf"void {kernel.name}\(([^)]*)\) \{{", design)[1]
    assert set(ports) == {"return", *re.findall(r"(\w+)(?:,|$)", signature)}

    offsets = {name: int(port["offset"], 16) for name, port in ports.items() if "offset" in port}
    assert offsets == kernel.offsets
    rtl = (native.ROOT / "rtl" / kernel.name / f"{kernel.name}.sv").read_text()
    streams = {name for name, port in ports.items() if port["mode"] == "axis"}
    assert streams == set(re.findall(r"put +logic +(\w+)_TLAST", rtl))
    assert {port["bundle"] for name, port in ports.items() if name not in streams} == {"control"}


def test_every_pipelined_loop_is_known_to_the_report():
    text = "".join(path.read_text() for path in hls_flow.SOURCES.glob("*/*"))
    assert len(hls_flow.wanted_intervals()) == text.count("pipeline II")


ESTIMATES = """
<PerformanceEstimates>
  <SummaryOfTimingAnalysis><EstimatedClockPeriod>3.21</EstimatedClockPeriod></SummaryOfTimingAnalysis>
  <SummaryOfOverallLatency>
    <Best-caseLatency>{0}</Best-caseLatency><Worst-caseLatency>undef</Worst-caseLatency>
  </SummaryOfOverallLatency>{1}
</PerformanceEstimates>
<AreaEstimates><Resources>
  <BRAM_18K>4</BRAM_18K><DSP>3</DSP><FF>2</FF><LUT>1</LUT><URAM>5</URAM>
</Resources></AreaEstimates>"""
LOOPS = """<SummaryOfLoopLatency>
  <each_row><PipelineII>2</PipelineII></each_row><clear><PipelineII>1</PipelineII></clear>
</SummaryOfLoopLatency>"""
SLAVE = "localparam\n    ADDR_AP_CTRL = 8'h00,\n" + "".join(
    f"    ADDR_{name.upper()}_DATA_{word} = 8'h{UCB.offsets[name] + 4 * word:02x},\n"
    for name, register in UCB.registers.items()
    for word in range(register.words)
)
VERILOG, VERDICT, IP = (
    "syn/verilog/ucb_control_s_axi.v",
    "sim/report/ucb_cosim.rpt",
    "impl/ip/component.xml",
)
FILES = {
    VERILOG: SLAVE,
    VERDICT: "|      VHDL|        NA|\n|   Verilog|      Pass|\n",
    IP: "",
    "syn/report/csynth.xml": f"""<profile>
        <UserAssignments><Part>xcpart</Part><TopModelName>ucb</TopModelName>
        <TargetClockPeriod>4.00</TargetClockPeriod></UserAssignments>{ESTIMATES.format(37, "")}
        <ModuleInformation><Module><Name>inner</Name>{ESTIMATES.format(11, LOOPS)}</Module>
        </ModuleInformation></profile>""",
}


@pytest.fixture
def flow(tmp_path, monkeypatch):
    """Runs the flow on ``ucb`` with a Vitis that notes its arguments and leaves ``files``."""
    copy, folder = shutil.which("cp"), tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))

    def run(step, files=FILES, tool="vitis_hls", status=0):
        canned = tmp_path / "canned"
        shutil.rmtree(canned, ignore_errors=True)
        for name, text in files.items():
            (canned / "solution" / name).parent.mkdir(parents=True, exist_ok=True)
            (canned / "solution" / name).write_text(text)
        if tool:
            (folder / tool).write_text(
                '#!/bin/sh\necho "$HLS_STEP $PART $CLOCK_MHZ $*" > called\n'
                f'{copy} -r ../canned "$HLS_KERNEL"\nexit {status}\n'
            )
            (folder / tool).chmod(0o755)
        build = tmp_path / "build"
        hls_flow.main([step, "ucb", "--part=xcpart", "--clock-mhz=250", f"--build={build}"])
        return (build / "called").read_text().strip()

    return run


@pytest.mark.parametrize("step", LAST)
def test_without_vitis_there_is_one_line_and_a_failure(flow, step, capsys):
    with pytest.raises(SystemExit, match=rf"\Ahls-{step}: .*settings64.sh.*\Z"):
        flow(step, tool=None)
    assert not capsys.readouterr().out


@pytest.mark.parametrize(
    ("tool", "flags"), [("vitis_hls", "-f"), ("vitis-run", "--mode hls --tcl")]
)
@pytest.mark.parametrize("step", LAST)
def test_either_command_leads_to_the_table(flow, step, tool, flags, capsys):
    assert flow(step, tool=tool) == f"{step} xcpart 250.0 {flags} {SCRIPT}"
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert {"ucb 3.21 37 undef 1 2 3 4 5", "inner 3.21 11 undef 1 2 3 4 5"} <= set(lines)
    assert [line for line in lines if "II" in line] == ["Warning: loop each_row has II = 2, not 1"]


@pytest.mark.parametrize(
    ("step", "changes", "message"),
    [
        ("synth", {VERILOG: SLAVE.replace("h20", "h90")}, "IDENTITY_DATA_0 is 0x90, not 0x20"),
        ("synth", {VERILOG: SLAVE.replace("STATUS", "STATUS_O")}, "STATUS_DATA_0 is absent"),
        ("export", {VERILOG: SLAVE + "ADDR_SCALE_DATA_1 = 8'h34"}, "0x34, not absent"),
        ("synth", {VERILOG: None}, "did not write"),
        ("cosim", {VERDICT: "|   Verilog|      Fail|"}, "failed co-simulation"),
        ("export", {IP: None}, "did not write .*component.xml"),
    ],
)
def test_a_wrong_or_missing_result_fails_even_after_a_good_run(
    flow, tmp_path, step, changes, message
):
    flow(step)
    with pytest.raises(SystemExit, match=message):
        flow(step, {name: text for name, text in (FILES | changes).items() if text is not None})
    assert not Path(tmp_path, "build", "ucb", "solution", IP).exists()


def test_a_failing_exit_of_vitis_fails_the_flow(flow):
    with pytest.raises(SystemExit, match="Vitis failed on ucb"):
        flow("synth", status=1)
