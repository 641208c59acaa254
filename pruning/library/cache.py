"""The one cache: whatever is costly to make is made once, however many threads ask for it."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache

from pruning.library import storage
from pruning.library.members import MemberPredictions
from pruning.progress import Progress

Value = TypeVar("Value")

MEBIBYTE = 2**20
_BYTES_AN_ENTRY = 2000
# An entry counts as no more of the room than this, or a huge library would be trained for ever.
_LARGEST_SHARE = 0.6


def bytes_of(value: Any) -> int:
    """Roughly the memory of text, of anything that has `nbytes`, or of a collection of those."""
    if isinstance(value, dict | tuple) and not hasattr(value, "nbytes"):
        return sum(map(bytes_of, value.values() if isinstance(value, dict) else value))
    return len(value) if isinstance(value, str) else getattr(value, "nbytes", 0)


class Cache:
    """Values by key, of which those used longest ago go once their bytes pass `most_bytes`.

    If it is `on_disk`, members' predictions are also kept in the cache folder, under their key.
    """

    def __init__(self, most_bytes: float = 512 * MEBIBYTE, on_disk: bool = False) -> None:
        self._most_bytes, self._on_disk = most_bytes, on_disk
        self._values: LRUCache[Hashable, Any] = LRUCache(most_bytes, self._size)
        self._makers: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
        self._lock = threading.Lock()

    def get(self, key: Hashable, make: Callable[[], Value], progress: Progress) -> Value:
        """The value under `key`. One thread makes it; others wait, and can still be cancelled."""
        with self._lock:
            maker = self._makers.setdefault(key, threading.Lock())
        while not maker.acquire(timeout=0.1):
            progress.advance(0)
        try:
            if (value := self.peek(key)) is None:
                value = self._read(key) or self._write(key, make())
            self.put(key, value)  # Even if it was there: searches add tables to a library.
            return value
        finally:
            maker.release()

    def put(self, key: Hashable, value: Any) -> None:
        with self._lock:
            self._values[key] = value

    def peek(self, key: Hashable) -> Any:
        """The value if it is in memory, or None."""
        with self._lock:
            return self._values.get(key)

    def clear(self) -> None:
        """Empty the memory. The disk keeps its files."""
        with self._lock:
            self._values.clear()

    def __contains__(self, key: Hashable) -> bool:
        return self.peek(key) is not None or (self._is_filed(key) and storage.has(str(key)))

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process starts with an empty one."""
        return Cache, (self._most_bytes, self._on_disk)

    def _size(self, value: Any) -> float:
        return min(_BYTES_AN_ENTRY + bytes_of(value), _LARGEST_SHARE * self._most_bytes)

    def _is_filed(self, key: Hashable) -> bool:
        return self._on_disk and isinstance(key, str)

    def _read(self, key: Hashable) -> Any:
        return storage.fetch(str(key)) if self._is_filed(key) else None

    def _write(self, key: Hashable, value: Value) -> Value:
        # A failure may have been bad luck, such as a lack of memory, so the next process retries.
        if self._is_filed(key) and isinstance(value, MemberPredictions) and value.complete:
            storage.keep(str(key), value)
        return value


SHARED = Cache(on_disk=True)
