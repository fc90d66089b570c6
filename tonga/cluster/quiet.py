"""Dask's scheduler and worker, with nothing open but their one TLS port."""

import asyncio
import gc
import logging
import time
import warnings
from typing import Any

import dask
from distributed import Scheduler, Worker

from tonga.cluster.talk import LOST_SECONDS, PING_SECONDS


def configure_dask() -> None:
    """tonga says itself who came and went. Dask's logs and profilers would only be noise."""
    # What is loaded by now is here to stay, but a long life with Dask makes cycles.
    gc.freeze()
    gc.enable()
    logging.disable(logging.CRITICAL)
    warnings.simplefilter("ignore")
    dask.config.set(
        {
            "distributed.scheduler.worker-ttl": f"{LOST_SECONDS}s",
            "distributed.scheduler.work-stealing": False,
            "distributed.scheduler.http.routes": [],
            "distributed.worker.http.routes": [],
            "distributed.worker.profile.enabled": False,
            "distributed.admin.tick.interval": "1s",
        }
    )


class _WithoutHttp:
    """Dask has no setting that turns off its HTTP server, which asks for no certificate."""

    def start_http_server(self, *args: Any, **options: Any) -> None:
        pass


class QuietScheduler(_WithoutHttp, Scheduler):
    async def check_worker_ttl(self) -> None:
        # After Ctrl-Z, the heartbeats that came meanwhile must be read before any is missed.
        await asyncio.sleep(PING_SECONDS)
        began = time.monotonic()
        await asyncio.sleep(PING_SECONDS)
        if time.monotonic() < began + 2 * PING_SECONDS:
            await super().check_worker_ttl()

    async def listen(
        self, port_or_addr: Any = None, allow_offload: bool = True, **more: Any
    ) -> None:
        # Without a default, for 0.0.0.0 Dask would probe a public address to find its own.
        more["default_host"] = "127.0.0.1"
        await super().listen(port_or_addr, allow_offload, **more)  # type: ignore[no-untyped-call]


class QuietWorker(_WithoutHttp, Worker):
    pass
