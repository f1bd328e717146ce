"""Keep tagger processes running, each of which answers a line with a line."""

import contextlib
import io
import os
import subprocess
import sys
import tempfile
import threading
import warnings
import weakref
from collections.abc import Mapping
from itertools import cycle, islice
from pathlib import Path
from typing import IO

PROGRAM = str(Path(__file__).with_name("tagger.exe" if sys.platform == "win32" else "tagger"))

_MOST_PROCESSES = 8  # of a slot, each for one task and its options
_PIPE_BYTES = 4096  # what any system's pipe takes without a reader

Arguments = tuple[str, ...]


class Error(Exception):
    """What the tagger program says when it cannot do what is asked."""


def as_flags(options: Mapping[str, object]) -> Arguments:
    """Spell min_count=2 as --min-count=2, and repeat the flag for a list."""
    flags = []
    for name, given in options.items():
        for value in given if isinstance(given, (list, tuple)) else [given]:
            flag = "--" + name.replace("_", "-")
            if value is not None and value is not False:
                flags.append(flag if value is True else f"{flag}={value}")
    return tuple(flags)


def read_messages(log: IO[bytes]) -> str:
    """Return what the program has written to standard error, less its name and its hints about the command line."""
    log.seek(0)
    lines = log.read().decode(errors="replace").splitlines()
    return "\n".join(line.removeprefix("tagger: ") for line in lines if not line.endswith("--help' for usage."))


class Process:
    """One running program, for one thread at a time. It ends when its input closes, so it cannot outlive Python."""

    def __init__(self, arguments: Arguments) -> None:
        self._is_new = True
        self._sender: threading.Thread | None = None
        with _fork_lock:
            self._log = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
            # In a group of its own, it survives the Ctrl-C that Python may catch.
            self._popen = subprocess.Popen(
                [PROGRAM, *arguments],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            assert self._popen.stdin and isinstance(self._popen.stdout, io.FileIO)
            self._input, self._output = self._popen.stdin, self._popen.stdout
            self._lines = io.BufferedReader(self._output, 1 << 16)
            _processes.add(self)

    def is_running(self) -> bool:
        return self._popen.poll() is None

    def ask(self, records: list[bytes]) -> list[bytes]:
        """Return a line for each record. After any exception, the process must be stopped."""
        request = b"".join(records)
        if len(records) == 1 or len(request) <= _PIPE_BYTES:
            self._send(request)
        else:  # the program stops reading while its answers are not read
            self._sender = threading.Thread(target=self._send, args=[request], daemon=True)
            self._sender.start()
        lines = list(islice(self._lines, len(records)))
        if len(lines) < len(records) or not lines[-1].endswith(b"\n"):
            status = self._popen.wait()
            raise Error(read_messages(self._log) or f"tagger ended with status {status}")
        if self._is_new:
            self._is_new = False
            if messages := read_messages(self._log):
                warnings.warn(messages)
        return lines

    def _send(self, request: bytes) -> None:
        rest = memoryview(request)
        with contextlib.suppress(OSError, ValueError):  # the process has ended, which its reader reports
            while rest:
                rest = rest[self._input.write(rest) :]

    def stop(self) -> None:
        self._popen.kill()
        self._popen.wait()
        if self._sender and self._sender.is_alive():
            self._sender.join()
        self._close_files()

    def disown(self) -> None:
        """In a forked child, leave the process to the parent."""
        self._popen.returncode = 0
        self._close_files()

    def _close_files(self) -> None:
        # None has a buffer, so this writes nothing and takes no lock.
        for file in self._input, self._output, self._log:
            file.close()


class _Slot:
    """The processes that one thread at a time may use, the longest idle first."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.processes: dict[Arguments, Process] = {}

    def ask(self, arguments: Arguments, records: list[bytes]) -> list[bytes]:
        process = self.processes.pop(arguments, None)
        if process and not process.is_running():
            process.stop()
            process = None
        process = process or Process(arguments)
        try:
            lines = process.ask(records)
        except BaseException:  # Ctrl-C too leaves an answer unread, which the next call would take for its own
            process.stop()
            raise
        self.processes[arguments] = process
        self.keep(_MOST_PROCESSES)
        return lines

    def keep(self, most: int) -> None:
        while len(self.processes) > most:
            self.processes.pop(next(iter(self.processes))).stop()


class Pool:
    """A slot for each core. Each has a plain lock, since Ctrl-C can make a semaphore lose count."""

    def __init__(self) -> None:
        self.reset()
        with _fork_lock:
            _pools.add(self)

    def reset(self) -> None:
        self._slots = [_Slot() for _ in range(os.cpu_count() or 1)]
        self._turns = cycle(self._slots)

    def ask(self, arguments: Arguments, records: list[bytes]) -> list[bytes]:
        slot = next((slot for slot in self._slots if not slot.lock.locked()), None) or next(self._turns)
        with slot.lock:
            return slot.ask(arguments, records)

    def close(self) -> None:
        for slot in self._slots:
            with slot.lock:
                slot.keep(0)


# A forked child that kept a pipe would read its parent's answers, and keep the process alive.
_fork_lock = threading.RLock()
_processes: weakref.WeakSet[Process] = weakref.WeakSet()
_pools: weakref.WeakSet[Pool] = weakref.WeakSet()


def _start_afresh() -> None:
    for process in _processes:
        process.disown()
    for pool in _pools:
        pool.reset()
    _fork_lock.release()


if sys.platform != "win32":
    os.register_at_fork(before=_fork_lock.acquire, after_in_parent=_fork_lock.release, after_in_child=_start_afresh)
