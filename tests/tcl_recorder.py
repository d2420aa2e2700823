"""Runs a vendor tool's Tcl script under plain ``tclsh``, and records the vendor commands it calls.

A command that is neither Tcl's own nor listed is an error, as it would be in the tool.
"""

import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from beamscout.backends import native

# ASCII's separators, which no script uses, part the words and the calls.
_WORD, _CALL = "\x1f", "\x1e"
_PRELUDE = r"""
namespace eval recorder {variable log [open $::env(RECORDER_LOG) w]}
fconfigure $recorder::log -encoding utf-8 -buffering none
proc recorder::define {name body} {
    namespace eval ::[namespace qualifiers $name] {}
    set record {puts -nonewline $::recorder::log "[join [list @NAME@ {*}$args] \x1f]\x1e"}
    proc ::$name args "[string map [list @NAME@ $name] $record]\n$body"
}
"""


@dataclass(frozen=True)
class Call:
    name: str
    args: tuple[str, ...]

    def option(self, flag):
        """Return the word after ``flag``."""
        return self.args[self.args.index(flag) + 1]


@dataclass(frozen=True)
class Recording:
    calls: list[Call]
    status: int
    stdout: str
    stderr: str

    def named(self, name):
        """Return the calls of one command, in order."""
        return [call for call in self.calls if call.name == name]


def record(script, commands, *, argv=(), env=None, cwd=None, check=True):
    """Run ``script``, and return its ``Recording``.

    Args:
        commands: a mapping from each vendor command's name to the Tcl body of its stand-in, which
            sees its arguments as ``$args``. An empty body returns nothing.
        env: variables to add to the environment.
        check: fail the test unless the script exits with 0.
    """
    tclsh = shutil.which("tclsh", path=native.tool_path())
    if not tclsh:
        pytest.skip("tclsh is not on PATH")
    definitions = "".join(
        f"recorder::define {name} {{{body}}}\n" for name, body in commands.items()
    )
    with tempfile.TemporaryDirectory() as folder:
        driver, log = Path(folder, "driver.tcl"), Path(folder, "calls")
        driver.write_text(f"{_PRELUDE}{definitions}source $::env(RECORDER_SCRIPT)\n")
        own = {"RECORDER_LOG": str(log), "RECORDER_SCRIPT": str(Path(script).resolve())}
        done = subprocess.run(
            [tclsh, driver, *map(str, argv)],
            env=os.environ | {name: str(value) for name, value in (env or {}).items()} | own,
            cwd=cwd or folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=60,
        )
        words = [call.split(_WORD) for call in log.read_text("utf-8").split(_CALL)[:-1]]
    if check and done.returncode:
        pytest.fail(f"{script} failed:\n{done.stdout}{done.stderr}")
    calls = [Call(name, tuple(args)) for name, *args in words]
    return Recording(calls, done.returncode, done.stdout, done.stderr)
