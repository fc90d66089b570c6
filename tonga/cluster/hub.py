"""The harness's side of Dask, in a thread: a scheduler or a cluster, and a relay on each worker."""

import asyncio
import ipaddress
import os
import threading
from concurrent.futures import Future
from contextlib import AsyncExitStack, suppress
from typing import Any

from distributed import Client, Queue, Security
from distributed.comm.addressing import get_address_host, parse_host_port

from tonga import __version__
from tonga.cluster import relay
from tonga.cluster.links import Ended, Link, Mailbox
from tonga.cluster.quiet import QuietScheduler, configure_dask
from tonga.model import UserError

_ROLL_CALL_SECONDS = 0.2
_CONNECT_SECONDS = 10
_CLOSE_SECONDS = 5
_MOST_BACKLOG = 64


class Hub:
    def __init__(self, listen: str | None, cluster: str | None, security: Security | None) -> None:
        """Listens for agents, or connects to a cluster. Raises UserError."""
        self.mailbox = Mailbox()
        self._loop = asyncio.new_event_loop()
        self._stack = AsyncExitStack()
        self._links: dict[str, asyncio.Task[None]] = {}
        self._present: dict[str, Any] = {}
        configure_dask()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self._call(self._open(listen, cluster, security)).result()
        self._roll_call = self._call(self._call_the_roll())

    def _call(self, job: Any) -> Future[Any]:
        return asyncio.run_coroutine_threadsafe(job, self._loop)

    async def _open(self, listen: str | None, cluster: str | None, keys: Security | None) -> None:
        security = keys or Security()
        try:
            address = await self._listen(listen, security) if listen else _checked(cluster, keys)
            client = Client(address, security=security, asynchronous=True, timeout=_CONNECT_SECONDS)
            self._client = await self._stack.enter_async_context(client)
        except (OSError, RuntimeError, TypeError, ValueError) as problem:
            what = f"listen on {listen}" if listen else f"use the cluster at {cluster}"
            raise UserError(f"can't {what}: {_root_cause(problem)}") from None

    async def _listen(self, address: str, security: Security) -> str:
        host, port = parse_host_port(address)
        scheduler = QuietScheduler(
            host=host,
            port=port,
            protocol="tls",
            security=security,
            dashboard=False,
        )
        await self._stack.enter_async_context(scheduler)
        return f"tls://{'127.0.0.1' if host == '0.0.0.0' else address.rpartition(':')[0]}:{port}"

    async def _call_the_roll(self) -> None:
        while True:
            self._present = await self._workers()
            for address in [a for a, task in self._links.items() if task.done()]:
                if address not in self._present:
                    del self._links[address]
            for address in self._present.keys() - self._links.keys():
                name = str(self._present[address]["name"])
                self._links[address] = asyncio.create_task(self._serve(address, name))
            await asyncio.sleep(_ROLL_CALL_SECONDS)

    async def _serve(self, address: str, name: str) -> None:
        outbox: asyncio.Queue[bytes] = asyncio.Queue()

        def send(data: bytes) -> None:
            self._loop.call_soon_threadsafe(outbox.put_nowait, data)

        def renew() -> None:
            self._loop.call_soon_threadsafe(self._links.pop, address, None)

        link, key = Link(name, send, renew), f"tonga-{os.urandom(8).hex()}"
        self.mailbox.post(link, b"")
        try:
            cause = await self._carry(link, outbox, address, key)
        except Exception as problem:
            cause = f"its connection failed: {problem}"
        self.mailbox.post(link, Ended(cause))

    async def _carry(self, link: Link, outbox: asyncio.Queue[bytes], address: str, key: str) -> str:
        """Until the link ends. Returns why it did."""
        orders, news = await relay.queues(self._client, key)
        task = self._client.submit(relay.relay, key, __version__, key=key, workers=[address])
        jobs = [_send(outbox, orders), self._receive(link, news), self._watch(task, address)]
        running = [asyncio.create_task(job) for job in jobs]
        try:
            done, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
            return done.pop().result()
        finally:
            for job in running:
                job.cancel()
            # Or Dask would keep it waiting for that worker to come back.
            task.release()

    async def _receive(self, link: Link, news: Queue) -> str:
        while (data := await news.get()) != relay.END:
            self.mailbox.post(link, data)
            while self.mailbox.backlog > _MOST_BACKLOG:
                await asyncio.sleep(_ROLL_CALL_SECONDS)
        return "its node has ended"

    async def _watch(self, task: Any, address: str) -> str:
        while address in self._present and task.status != "error":
            await asyncio.sleep(_ROLL_CALL_SECONDS)
        if task.status != "error":
            return "its connection has ended"
        problem = await task.exception()
        if isinstance(problem, relay.OtherVersion):
            return str(problem)
        return f"it can't run tonga {__version__} with the cluster extra: {problem!r}"

    def count_workers(self) -> int:
        return len(self._call(self._workers()).result())

    async def _workers(self) -> dict[str, Any]:
        try:
            return dict((await self._client.scheduler.identity(n_workers=-1))["workers"])
        except (OSError, AttributeError):
            # The scheduler has gone, and its workers with it.
            return {}

    def close(self) -> None:
        self._roll_call.cancel()
        with suppress(Exception):
            self._call(self._stack.aclose()).result(_CLOSE_SECONDS)


def _root_cause(problem: BaseException) -> str:
    """Dask wraps a refused connection in several errors that name its own objects."""
    return str(problem.__cause__ or problem).rpartition(">: ")[2]


async def _send(outbox: asyncio.Queue[bytes], orders: Queue) -> str:
    while True:
        data = await outbox.get()
        await orders.put(b"".join([data, *(outbox.get_nowait() for _ in range(outbox.qsize()))]))


def _checked(cluster: str | None, keys: Security | None) -> str:
    """The suite and its secrets leave this machine only over TLS."""
    assert cluster is not None
    address = cluster if "://" in cluster else f"{'tls' if keys else 'tcp'}://{cluster}"
    host = get_address_host(address)
    with suppress(ValueError):
        if host == "localhost" or ipaddress.ip_address(host).is_loopback:
            return address
    if not address.startswith("tls://"):
        raise ValueError(
            "it has no TLS: start it with the files from `tonga keys`, and give --keys"
        )
    return address
