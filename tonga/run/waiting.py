"""The commands behind `free_port` and the `wait_` functions."""

import os
import random
import socket
import time

from tonga.run.processes import descendants
from tonga.sh.shell import Shell

_PORTS = range(10_000, 32_768)
"""Below the ports that the kernel gives to outgoing connections, which could take one."""
_PAUSE = 0.02


def free_port(claims: str) -> int:
    """A port that nothing listens on, and that no other caller in this run is given."""
    os.makedirs(claims, exist_ok=True)
    # Forks share the module's generator, and would all try the same ports.
    for wish in [*random.SystemRandom().sample(_PORTS, 50), *[0] * 1000]:
        try:
            with socket.socket() as probe:
                probe.bind(("127.0.0.1", wish))
                port: int = probe.getsockname()[1]
            os.symlink("taken", f"{claims}/{port}")
        except OSError:
            continue
        return port
    raise OSError(0, "no port is free")


def is_listening(host: str, port: int) -> bool:
    try:
        socket.create_connection((host, port), timeout=1).close()
    except (OSError, ValueError, OverflowError):
        return False
    return True


def pause(shell: Shell, a_daemon_failed: bool) -> str:
    """Wait a moment, unless what is being waited for has died. Then say how."""
    jobs = shell.jobs
    jobs.poll()
    last = jobs.table[-1] if jobs.table else None
    if last and jobs.has_ended(last) and (status := jobs.wait_for_job(last)):
        return f"`{last.source}` ended with status {status}"
    # A job that ends well may have left a daemon, which is the supervisor's child.
    if (last or a_daemon_failed) and not jobs.running and len(descendants(of=os.getppid())) <= 1:
        return f"`{last.source}` has ended" if last else "the server has ended"
    time.sleep(_PAUSE)
    return ""
