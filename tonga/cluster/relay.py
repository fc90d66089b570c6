"""The task that a harness runs on each Dask worker: it starts a node, and carries its messages.

A Dask worker has threads, so it must not fork tests. The node is a program of its own.
"""

import asyncio
import copy
import sys
from contextlib import suppress

from distributed import Client, Queue, Security, get_worker
from distributed.comm.addressing import get_address_host

from tonga import __version__

END = b""
"""The last message of a node's news."""

_CHUNK = 2**20
_QUEUED_CHUNKS = 16
_CHECK_SECONDS = 0.2


class OtherVersion(Exception):
    pass


async def queues(client: Client, key: str) -> tuple[Queue, Queue]:
    """Those for the node's orders and for its news."""
    orders = await Queue(f"{key}-orders", client)
    return orders, await Queue(f"{key}-news", client, maxsize=_QUEUED_CHUNKS)


async def relay(key: str, version: str) -> None:
    """Every release must keep this name and these arguments, to refuse the others politely."""
    if version != __version__:
        raise OtherVersion(f"it has tonga {__version__}: install {version} there")
    worker = get_worker()
    facts = [str(worker.name), get_address_host(worker.address), str(worker.state.nthreads)]
    async with Client(
        worker.scheduler.address,
        security=_as_client(worker.security),
        asynchronous=True,
        set_as_default=False,
    ) as client:
        orders, news = await queues(client, key)
        node = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "tonga", "node", "--", *facts),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            start_new_session=True,
            limit=_CHUNK,
        )
        assert node.stdin and node.stdout
        jobs = [_carry_orders(orders, node.stdin), _carry_news(node.stdout, news), _until_left(key)]
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            # Whatever ended this, the node must not go on alone.
            node.stdin.close()
            with suppress(ProcessLookupError):
                node.terminate()
            for task in tasks:
                task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await node.communicate()


def _as_client(workers: Security) -> Security:
    """A worker that `dask worker` started has a certificate for that role alone."""
    security = copy.copy(workers)
    security.tls_client_cert = workers.tls_worker_cert  # type: ignore[attr-defined]
    security.tls_client_key = workers.tls_worker_key  # type: ignore[attr-defined]
    return security


async def _carry_orders(orders: Queue, node: asyncio.StreamWriter) -> None:
    while True:
        node.write(await orders.get())
        # A node that has ended still has news on its way.
        with suppress(ConnectionError):
            await node.drain()


async def _carry_news(node: asyncio.StreamReader, news: Queue) -> None:
    while data := await node.read(_CHUNK):
        await news.put(data)
    await news.put(END)


async def _until_left(key: str) -> None:
    """Until the harness has cancelled this task, as Dask does for a client that has gone."""
    worker = get_worker()
    while worker.status.name in ("running", "paused"):
        task = worker.state.tasks.get(key)
        if task is None or task.state == "cancelled":
            return
        await asyncio.sleep(_CHECK_SECONDS)
