"""The order in which engine jobs run: fair queueing by the engine time that each owner has used."""

from collections import deque
from dataclasses import dataclass, field
from typing import Generic, TypeVar

T = TypeVar("T")

#: After this many seconds of background jobs in a row, a job that someone is waiting for goes next.
LONGEST_BACKGROUND_RUN = 0.5


@dataclass(frozen=True)
class Entry(Generic[T]):
    item: T
    owner: str
    background: bool


@dataclass
class _OwnerQueue(Generic[T]):
    #: The engine seconds that the owner has used, counted from the queue's virtual time when they arrived.
    used: float
    running: int = 0
    foreground: deque[Entry[T]] = field(default_factory=deque)
    background: deque[Entry[T]] = field(default_factory=deque)

    @property
    def waiting(self) -> int:
        return len(self.foreground) + len(self.background)


class FairQueue(Generic[T]):
    """A queue of jobs that uses start-time fair queueing. It is not thread-safe.

    The next job belongs to the owner who has used least. Idle time earns no credit: a newcomer starts
    level with the owner served last, so they go next or nearly so, and then take turns with the rest.
    """

    def __init__(self) -> None:
        self._owners: dict[str, _OwnerQueue[T]] = {}
        self._virtual_time = 0.0
        self._background_run = 0.0

    def __len__(self) -> int:
        return sum(queue.waiting for queue in self._owners.values())

    def waiting(self, owner: str) -> int:
        return self._owners[owner].waiting if owner in self._owners else 0

    def put(self, item: T, owner: str, *, background: bool = False) -> None:
        queue = self._owners.setdefault(owner, _OwnerQueue(self._virtual_time))
        if not queue.waiting:
            queue.used = max(queue.used, self._virtual_time)
        (queue.background if background else queue.foreground).append(Entry(item, owner, background))

    def take(self) -> Entry[T]:
        """Remove and return the next job. The queue must not be empty. Call `done` when the job has run."""
        candidates = [queue for queue in self._owners.values() if queue.waiting]
        self._virtual_time = max(self._virtual_time, min(queue.used for queue in candidates))
        if self._background_run >= LONGEST_BACKGROUND_RUN:
            candidates = [queue for queue in candidates if queue.foreground] or candidates
        # A running job has not been charged yet, so owners with fewer running jobs go first.
        chosen = min(candidates, key=lambda it: (it.running, it.used, not it.foreground))
        chosen.running += 1
        return (chosen.foreground or chosen.background).popleft()

    def done(self, entry: Entry[T], seconds: float) -> None:
        queue = self._owners[entry.owner]
        queue.running -= 1
        queue.used += seconds
        self._background_run = self._background_run + seconds if entry.background else 0.0
        if not any(it.waiting or it.running for it in self._owners.values()):
            # The queue is idle, so reset all usage: that time delayed nobody.
            self._owners.clear()
        self._owners = {
            owner: it
            for owner, it in self._owners.items()
            if it.waiting or it.running or it.used > self._virtual_time
        }
