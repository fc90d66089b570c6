"""The shell's file descriptors, and the memory that can stand in for its input and output."""

import errno
import fcntl
import os
from collections.abc import Iterable

FIRST_PRIVATE_FD = 10
"""Scripts can name descriptors 0 to 9 only, so the shell's own are out of their way."""

PIPE_CAPACITY = 65536
_CLOSED = -1


class Feed:
    """Standard input held in memory."""

    __slots__ = ("data", "offset")

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.offset = 0

    def rest(self) -> bytes:
        return self.data[self.offset :]


Mark = tuple[int, Feed | None, list[bytes] | None]


def read_all(fd: int, limit: int) -> bytes | None:
    """None as soon as there is more than the limit."""
    chunks, size = [], 0
    while chunk := os.read(fd, PIPE_CAPACITY):
        chunks.append(chunk)
        if (size := size + len(chunk)) > limit:
            return None
    return b"".join(chunks)


class Streams:
    def __init__(self) -> None:
        self.feed: Feed | None = None
        """If set, it is the standard input, whatever descriptor 0 is."""
        self.capture: list[bytes] | None = None
        """If set, it is the standard output, whatever descriptor 1 is."""
        self._saved: list[tuple[int, int, bool]] = []
        self._private: set[int] = set()

    def mark(self) -> Mark:
        """The present arrangement, for `restore` or `keep`."""
        return len(self._saved), self.feed, self.capture

    def restore(self, mark: Mark) -> None:
        depth, self.feed, self.capture = mark
        saved = self._saved
        while len(saved) > depth:
            fd, copy, inheritable = saved.pop()
            if copy == _CLOSED:
                os.closerange(fd, fd + 1)
            else:
                os.dup2(copy, fd, inheritable)
                os.close(copy)

    def keep(self, mark: Mark) -> None:
        """Make the changes since `mark` permanent."""
        _close_each(copy for _, copy, _ in self._saved[mark[0] :])
        del self._saved[mark[0] :]

    def before(self, mark: Mark, fd: int) -> int:
        """The descriptor that is now what `fd` was at `mark`."""
        return next((copy for saved, copy, _ in self._saved[mark[0] :] if saved == fd), fd)

    def save(self, fd: int) -> None:
        """Prepare to change `fd`, so that `restore` can put it back."""
        if fd == 0:
            self.feed = None
        elif fd == 1:
            self.capture = None
        try:
            inheritable = fd <= 2 or os.get_inheritable(fd)
            copy = fcntl.fcntl(fd, fcntl.F_DUPFD_CLOEXEC, FIRST_PRIVATE_FD)
        except OSError as error:
            if error.errno != errno.EBADF:
                raise
            copy, inheritable = _CLOSED, False
        self._saved.append((fd, copy, inheritable))

    def move(self, source: int, fd: int) -> None:
        """Turn the open descriptor `source` into `fd`, which has been saved."""
        if source == fd:
            os.set_inheritable(fd, True)
        else:
            os.dup2(source, fd)
            self.close(source)

    def attach(self, source: int, fd: int) -> None:
        """Turn the private descriptor `source` into `fd` until the next `restore`."""
        self.save(fd)
        self.move(source, fd)

    def pipe(self) -> tuple[int, int]:
        """A pipe whose ends are private: no script, program or subshell sees them."""
        reader, writer = os.pipe()
        return self.hide(reader), self.hide(writer)

    def close(self, fd: int) -> None:
        self._private.discard(fd)
        os.close(fd)

    def reader_of(self, data: bytes) -> int:
        """A private descriptor that reads `data`, with no process needed to write it."""
        reader, writer = os.pipe()
        os.set_blocking(writer, False)
        fits = len(data) <= PIPE_CAPACITY and os.write(writer, data) == len(data)
        os.close(writer)
        if fits:
            return self.hide(reader)
        os.close(reader)
        import tempfile  # Slow to import, and rarely needed.

        with tempfile.TemporaryFile() as file:
            file.write(data)
            file.seek(0)
            return self.hide(os.dup(file.fileno()))

    def make_input_real(self) -> None:
        """Put the feed, if there is one, where other processes can read it."""
        if self.feed is not None:
            self.attach(self.reader_of(self.feed.rest()), 0)

    def enter_child(self) -> None:
        """After a fork: close what only the parent will use, or pipes would never end."""
        self.keep((0, None, None))
        _close_each(self._private)
        self._private.clear()

    def read_line(self, newline: bytes = b"\n") -> bytes:
        """A line of standard input with its newline, consuming nothing after it."""
        feed = self.feed
        if feed is not None:
            start = feed.offset
            feed.offset = feed.data.find(newline, start) + 1 or len(feed.data)
            return feed.data[start : feed.offset]
        try:
            offset = os.lseek(0, 0, os.SEEK_CUR)
        except OSError:
            return _read_bytewise(newline)
        line = b""
        while chunk := os.read(0, 256 + len(line)):
            line += chunk
            if end := line.find(newline) + 1:
                os.lseek(0, offset + end, os.SEEK_SET)
                return line[:end]
        return line

    def hide(self, fd: int) -> int:
        """Exchange `fd` for a private descriptor."""
        try:
            hidden = fcntl.fcntl(fd, fcntl.F_DUPFD_CLOEXEC, FIRST_PRIVATE_FD)
        finally:
            os.close(fd)
        self._private.add(hidden)
        return hidden


def _read_bytewise(newline: bytes) -> bytes:
    line, read = bytearray(), os.read
    while byte := read(0, 1):
        line += byte
        if byte == newline:
            break
    return bytes(line)


def _close_each(fds: Iterable[int]) -> None:
    for fd in fds:
        if fd != _CLOSED:
            os.close(fd)
