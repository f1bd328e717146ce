"""Training, as the command does it."""

import contextlib
import json
import os
import subprocess
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path

from ._process import PROGRAM, Error, as_flags, read_messages
from ._tagger import FilePath, Tagger


def train(corpus: FilePath | Iterable[FilePath | Mapping[str, object]], output: FilePath, **options: object) -> Tagger:
    """Train a model, save it as output, and return a Tagger of it.

    The corpus is files in any format, or records such as {"text": "Go to Oslo", "label": [[6, 10, "LOC"]]}, whose
    offsets count characters. The options are the flags of `tagger train`, such as init="en" or min_count=2.
    """
    parts = [corpus] if isinstance(corpus, (str, os.PathLike)) else list(corpus)
    files = [os.fspath(part) for part in parts if not isinstance(part, Mapping)]
    records = [json.dumps(dict(part)) + "\n" for part in parts if isinstance(part, Mapping)]
    if bool(files) == bool(records):
        raise ValueError("the corpus must be some files, or else some records")
    if isinstance(l2 := options.get("l2"), (list, tuple)):  # the one list that is not a repeated flag
        options["l2"] = ",".join(map(str, l2))
    with tempfile.TemporaryDirectory() as folder:
        if records:
            files = [os.path.join(folder, "records.jsonl")]
            Path(files[0]).write_text("".join(records), encoding="ascii")
            options = {"input_offsets": "chars", **options}
        status, messages = _run("train", "--quiet", *as_flags({"output": os.fspath(output), **options}), "--", *files)
    messages = messages.replace(folder + os.sep, "")
    if status != 0:
        raise Error(messages or f"tagger ended with status {status}")
    if messages:
        warnings.warn(messages, stacklevel=2)
    return Tagger(Path(output))


def _run(*arguments: str) -> tuple[int, str]:
    with tempfile.TemporaryFile(buffering=0) as log:
        process = subprocess.Popen([PROGRAM, *arguments], stdin=subprocess.DEVNULL, stderr=log)
        try:
            return process.wait(), read_messages(log)
        finally:
            _end(process)


def _end(process: "subprocess.Popen[bytes]") -> None:
    """End a training at once. Unlike a kill, a second signal lets it remove its unfinished file."""
    while process.poll() is None:
        process.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(0.1)
