"""Threads, forks and interrupts, and what is left running after them."""

import contextlib
import gc
import multiprocessing
import os
import pickle
import random
import signal
import subprocess
import sys
import tempfile
import time
import unittest
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import seqtag
from seqtag import Tagger


def state_and_parent(pid: int) -> tuple[str, int]:
    try:
        state, parent = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[:2]
    except OSError:
        return "gone", 0
    return state, int(parent)


def programs_of(parent: int) -> set[int]:
    children = {int(name) for name in os.listdir("/proc") if name.isdigit() and state_and_parent(int(name))[1] == parent}
    return {pid for pid in children if Path(f"/proc/{pid}/comm").read_text() == "tagger\n"}


def have_ended(pids: set[int]) -> bool:
    return all(state_and_parent(pid)[0] in ("gone", "Z") for pid in pids)


def counts_right(tagger: Tagger, first: int) -> bool:
    return all(tagger.words(f"n {n}") == ["n", str(n)] for n in range(first, first + 200))


def counts_right_with_the_functions(first: int) -> bool:
    return all(seqtag.words(f"n {n}") == ["n", str(n)] for n in range(first, first + 200))


@unittest.skipUnless(sys.platform == "linux", "reads /proc")
class Processes(unittest.TestCase):
    def setUp(self) -> None:
        self.others = programs_of(os.getpid())

    def started(self) -> set[int]:
        return programs_of(os.getpid()) - self.others

    def wait_until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def script(self, source: str, folder: str | None = None) -> "subprocess.Popen[str]":
        command = [sys.executable, "-c", "import os, sys, time, seqtag\n" + source]
        pipe = subprocess.PIPE
        python = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, start_new_session=True, cwd=folder)
        self.addCleanup(python.communicate)
        self.addCleanup(python.kill)
        return python

    def test_threads_share_a_few_processes(self) -> None:
        with Tagger() as tagger, ThreadPoolExecutor(16) as threads:
            self.assertTrue(all(threads.map(counts_right, [tagger] * 16, range(0, 16_000, 1000))))
            self.assertLessEqual(len(self.started()), os.cpu_count() or 1)
        self.assertFalse(self.started())

    def test_a_forgotten_tagger_ends_its_processes(self) -> None:
        tagger = Tagger()
        for top in range(1, 12):
            tagger.entities("a", patterns={"X": "x" * top})
        self.assertEqual(len(self.started()), 8)
        del tagger
        gc.collect()
        self.assertFalse(self.started())

    def test_a_process_that_died_is_replaced(self) -> None:
        with Tagger() as tagger:
            tagger.tag("a")
            (pid,) = self.started()
            os.kill(pid, signal.SIGKILL)
            os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
            self.assertEqual(tagger.tag("b")[0].text, "b")

    def test_fork_while_threads_are_calling(self) -> None:
        with ThreadPoolExecutor(4) as threads, warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)
            in_threads = threads.map(counts_right_with_the_functions, range(0, 20_000, 1000))
            self.wait_until(lambda: programs_of(os.getpid()))
            with multiprocessing.get_context("fork").Pool(3) as children:
                self.assertTrue(all(children.map_async(counts_right_with_the_functions, range(6)).get(60)))
            self.assertTrue(all(in_threads))

    def test_pickle(self) -> None:
        with Tagger(tokenizer="chars") as tagger:
            tags = tagger.tag("北京", marginals=True)
            with pickle.loads(pickle.dumps(tagger)) as copy:
                self.assertEqual(copy.words("北京"), ["北", "京"])
        self.assertEqual(pickle.loads(pickle.dumps(tags)).probability, tags.probability)

    def test_an_interrupt_at_any_moment_mixes_no_answers(self) -> None:
        chooser = random.Random(1)
        self.addCleanup(signal.signal, signal.SIGALRM, signal.signal(signal.SIGALRM, signal.default_int_handler))
        with Tagger(lang="en") as tagger, warnings.catch_warnings():
            warnings.simplefilter("ignore", ResourceWarning)
            for n in range(40):
                with contextlib.suppress(KeyboardInterrupt):
                    signal.setitimer(signal.ITIMER_REAL, chooser.uniform(0.0001, 0.02))
                    while signal.getitimer(signal.ITIMER_REAL)[0]:
                        list(tagger.pipe(["old text"] * chooser.choice([1, 5000])))
                    time.sleep(1)  # the signal may still be on its way
                self.assertEqual(tagger.words(f"n {n}"), ["n", str(n)])
        self.wait_until(lambda: have_ended(self.started()))

    def test_ctrl_c_at_a_terminal_spares_an_idle_process(self) -> None:
        python = self.script("seqtag.words('a')\ntry:\n print(flush=True); time.sleep(60)\nexcept KeyboardInterrupt:\n input()")
        assert python.stdout
        python.stdout.readline()
        running = programs_of(python.pid)
        os.killpg(python.pid, signal.SIGINT)
        time.sleep(0.5)
        self.assertFalse(have_ended(running))
        python.communicate("\n")
        self.assertTrue(have_ended(running))

    def test_nothing_outlives_a_killed_python_whose_fork_lives_on(self) -> None:
        python = self.script("seqtag.tag('a')\nif os.fork() == 0: print(flush=True)\nsys.stdin.read()")
        assert python.stdout
        python.stdout.readline()
        running = programs_of(python.pid)
        self.assertTrue(running)
        python.kill()
        self.wait_until(lambda: have_ended(running))

    def test_an_interrupt_ends_training(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            os.mkfifo(Path(folder, "corpus"))
            python = self.script("try: seqtag.train('corpus', 'new.model')\nexcept KeyboardInterrupt: print('caught')", folder)
            with Path(folder, "corpus").open("w"):  # which waits for the training to read
                running = programs_of(python.pid)
                python.send_signal(signal.SIGINT)
                self.assertEqual(python.communicate()[0], "caught\n")
            self.assertTrue(running and have_ended(running))
            self.assertEqual(os.listdir(folder), ["corpus"])
