"""What the command line asks for."""

from typing import NamedTuple

DEFAULT_FOLDER = "tonga-results"
DEFAULT_MAX_OUTPUT = 2**16


class Request(NamedTuple):
    lists: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    test: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    quarantine: tuple[str, ...] = ()
    define: tuple[str, ...] = ()
    shard: str | None = None
    timings: str | None = None
    label: str | None = None
    failed: bool = False
    resume: bool = False
    output: str = DEFAULT_FOLDER
    jobs: int | None = None
    retries: int | None = None
    repeat: int | None = None
    timeout_factor: float | None = None
    max_output: int | None = None
    fail_fast: bool = False
    update_gold: bool = False
    real_tools: bool = False
    same_vm: bool = False
    debug: bool = False
    html: bool = False
    junit: str | None = None
    verbose: bool = False
    trace: bool = False
    listen: str | None = None
    cluster: str | None = None
    agents: int | None = None
    keys: str | None = None
    wait: float | None = None

    @property
    def is_distributed(self) -> bool:
        return any((self.listen, self.cluster, self.agents, self.keys, self.wait))

    def defines(self) -> dict[str, str]:
        retries = {} if self.retries is None else {"RETRIES": str(self.retries)}
        return retries | dict(define.split("=", 1) for define in self.define)
