"""Running many scripts under a shell that is started only once."""

import os
import signal
import subprocess
from pathlib import Path
from typing import NamedTuple

from tests.conftest import PROGRAMS

TONGA_SH = str(PROGRAMS / "tonga-sh")
ENVIRONMENT = {"PATH": "/usr/bin:/bin", "LC_ALL": "C.UTF-8"}

# tonga-sh runs a file without `#!` as a new shell in a fork, which saves starting Python again.
_DRIVER = """
for folder; do
    cd "$folder/home"
    HOME=$PWD $START ../script >../stdout 2>../stderr
    echo $? >../status
done 2>/dev/null
"""


class Result(NamedTuple):
    stdout: str
    status: int
    stderr: str


def run(argv, folder, stdin=b"", environment=ENVIRONMENT, timeout=120):
    """Run a program in a session of its own, of which nothing is left afterwards."""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        argv,
        cwd=folder,
        env=environment,
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
        start_new_session=True,
        umask=0o022,
    ) as process:
        try:
            out, err = process.communicate(stdin, timeout)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise
    assert b"Traceback (most recent call last)" not in err, err
    return Result(os.fsdecode(out), process.returncode, os.fsdecode(err))


def run_script(folder, script, *args):
    """Run `script`, text or bytes, as the file `t.sh`."""
    (folder / "t.sh").write_bytes(os.fsencode(script))
    return run([TONGA_SH, *args, "t.sh"], folder)


def run_each(shell, scripts, top: Path):
    """The result of each script, run as a file in an empty folder of its own."""
    folders = [top / str(number) for number in range(len(scripts))]
    for folder, script in zip(folders, scripts, strict=True):
        (folder / "home").mkdir(parents=True)
        (folder / "script").write_bytes(os.fsencode(script))
        (folder / "script").chmod(0o755)
    environment = ENVIRONMENT | {"SH": shell, "START": "" if shell == TONGA_SH else shell}
    run([shell, "-c", _DRIVER, "driver", *folders], top, environment=environment)
    return [_result(folder) for folder in folders]


def _result(folder):
    out, status, err = (os.fsdecode((folder / name).read_bytes()) for name in Result._fields)
    assert "Traceback (most recent call last)" not in err, (folder / "script").read_text() + err
    return Result(out, int(status), err)
