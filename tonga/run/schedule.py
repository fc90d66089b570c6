"""Decides which test starts next, keeping apart those that share a lock."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence

from tonga.model import Entry
from tonga.suite.keywords import normal
from tonga.suite.selection import NONCONCURRENT
from tonga.suite.settings import names_in


def starting_order(
    entries: Sequence[Entry], failed: Iterable[str], times: Mapping[str, float], jobs: int
) -> list[int]:
    """Earlier failures, then the slowest. Tests that queue for a lock must also start early."""
    failed = set(failed)
    if not (failed or times or any("LOCKS=" in entry.assignments for entry in entries)):
        return list(range(len(entries)))

    def rank(position: int) -> tuple[bool, bool, float]:
        entry = entries[position]
        is_free = jobs == 1 or "LOCKS=" not in entry.assignments
        return entry.name not in failed, is_free, -times.get(entry.name, 0.0)

    return sorted(range(len(entries)), key=rank)


class Schedule:
    def __init__(
        self,
        entries: Sequence[Entry],
        order: Iterable[int],
        obstacle: Callable[[int], Hashable] | None = None,
    ) -> None:
        """A test for which `obstacle` gives something waits until `wake` is called with that."""
        self.changes = 0
        """Counts the events after which more tests may be able to start."""
        self._obstacle = obstacle
        self._obstructed: dict[Hashable, deque[int]] = {}
        self.active: set[int] = set()
        """The tests that have been handed out and have no result yet."""
        self._fresh = deque(order)
        self._locks = {
            position: frozenset(names_in(entry.assignments, "LOCKS"))
            for position, entry in enumerate(entries)
            if "LOCKS=" in entry.assignments
        }
        keyword_sets = {entry.keywords for entry in entries}
        lonely = {words for words in keyword_sets if NONCONCURRENT in map(normal, words)}
        self._lonely = {p for p, e in enumerate(entries) if e.keywords in lonely} if lonely else ()
        self._put_off: deque[int] = deque()
        self._held: set[str] = set()
        self._waiting: dict[str, deque[int]] = {}
        self._freed: deque[str] = deque()
        self._running_alone = False

    @property
    def has_locks(self) -> bool:
        return bool(self._locks)

    @property
    def is_over(self) -> bool:
        return not (self.active or self._fresh or self._obstructed or self._put_off)

    def wake(self, obstacle: Hashable, most: int | None = None) -> None:
        waiting = self._obstructed.get(obstacle)
        if not waiting:
            return
        self.changes += 1
        count = len(waiting) if most is None else min(most, len(waiting))
        self._fresh.extendleft(reversed([waiting.popleft() for _ in range(count)]))
        if not waiting:
            del self._obstructed[obstacle]

    def take(self, most: int) -> list[int]:
        """Up to `most` tests that may start now."""
        taken: list[int] = []
        while len(taken) < most and (position := self._next()) is not None:
            self.active.add(position)
            taken.append(position)
        return taken

    def _next(self) -> int | None:
        if self._running_alone:
            return None
        while (position := self._candidate()) is not None:
            if self._obstacle and (obstacle := self._obstacle(position)):
                self._obstructed.setdefault(obstacle, deque()).append(position)
            elif position in self._lonely:
                if not self.active:
                    return self._alone(position)
                # Waiting for the others to end now would leave workers idle.
                self._put_off.append(position)
            elif position not in self._locks or self._acquire(position):
                return position
        return None

    def _alone(self, position: int) -> int:
        self._running_alone = True
        return position

    def _candidate(self) -> int | None:
        while self._freed:
            lock = self._freed[0]
            if lock not in self._held and self._waiting.get(lock):
                return self._waiting[lock].popleft()
            self._freed.popleft()
        queue = self._fresh if self._fresh or self.active else self._put_off
        return queue.popleft() if queue else None

    def _acquire(self, position: int) -> bool:
        """Take all of a test's locks, or else none, and make it wait for one."""
        busy = self._locks[position] & self._held
        if busy:
            self._waiting.setdefault(min(busy), deque()).append(position)
        else:
            self._held |= self._locks[position]
        return not busy

    def finish(self, position: int, again: bool = False) -> None:
        if again:
            self._fresh.appendleft(position)
        self.changes += 1
        self.active.remove(position)
        self._running_alone = False
        if position in self._locks:
            self._held -= self._locks[position]
            self._freed += sorted(self._locks[position])
