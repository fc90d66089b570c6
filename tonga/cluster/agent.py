"""`tonga agent`: a Dask worker that joins each run of a harness."""

import asyncio
import signal
import ssl
from collections.abc import Callable
from contextlib import suppress

from distributed import Security
from distributed.comm.addressing import parse_host_port
from distributed.utils import get_ip

from tonga.cluster.quiet import QuietWorker, configure_dask
from tonga.cluster.stock import cache_folder
from tonga.model import UserError

_RETRY_SECONDS = 0.1
_CONNECT_SECONDS = 10


def serve_forever(
    address: str, security: Security, name: str, slots: int, tell: Callable[[str], None]
) -> None:
    configure_dask()
    # Ctrl-C just ends it, since asyncio would swallow an exception that a handler raised.
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    while True:
        tell(f"agent {name} is waiting for a harness at {address}")
        asyncio.run(_serve_one_run(address, security, name, slots, tell))


async def _serve_one_run(
    address: str, security: Security, name: str, slots: int, tell: Callable[[str], None]
) -> None:
    while not await _is_there(address, security):
        await asyncio.sleep(_RETRY_SECONDS)
    worker = QuietWorker(
        f"tls://{address}",
        name=name,
        nthreads=slots,
        security=security,
        # Named, or Dask would listen on every address.
        host=get_ip(*parse_host_port(address)),
        protocol="tls",
        # Dask itself clears away what a killed agent has left here.
        local_directory=f"{cache_folder()}/dask",
        memory_limit=0,
        death_timeout=_CONNECT_SECONDS,
    )
    try:
        await worker
    except (OSError, RuntimeError) as problem:
        cause = str(problem.__cause__ or problem)
        if "name taken" in cause:
            cause = "another agent has that name; unless it is gone, choose one with --name"
        tell(f"agent {name} could not join: {cause}")
        await asyncio.sleep(_CONNECT_SECONDS)
        return
    tell(f"agent {name} has joined")
    await worker.finished()  # type: ignore[no-untyped-call]


async def _is_there(address: str, security: Security) -> bool:
    context = security.get_connection_args("worker")["ssl_context"]
    try:
        connecting = asyncio.open_connection(*parse_host_port(address), ssl=context)
        _, writer = await asyncio.wait_for(connecting, _CONNECT_SECONDS)
    except ssl.SSLCertVerificationError:
        cause = f"the harness at {address} has other keys"
        raise UserError(f"{cause}: give both the same folder from `tonga keys`") from None
    except OSError:
        return False
    writer.close()
    with suppress(OSError):
        await writer.wait_closed()
    return True
