"""The Tagger, whose methods are the program's commands."""

import contextlib
import inspect
import json
import os
import re
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, cast, overload

from . import _answers
from ._answers import Entity, Keyword, Reading, Token
from ._process import Arguments, Error, Pool, as_flags

FilePath = str | os.PathLike[str]

_MOST_RECORD_BYTES = 64 << 20  # the program's longest line
_BATCH_BYTES = 256 << 10

# Each task's command, and what reads an answer.
_TASKS: dict[str, tuple[str, Callable[[str, bytes], Any]]] = {
    "words": ("segment --to=jsonl --offsets=chars", _answers.read_words),
    "segment": ("segment --to=jsonl --offsets=chars", _answers.read_tokens),
    "tag": ("tag --offsets=chars", _answers.read_tokens),
    "entities": ("entities --offsets=chars", _answers.read_entities),
    "mask": ("entities --mask", _answers.read_masked),
    "keywords": ("keywords", _answers.read_keywords),
}


class Tagger:
    """A model, with any dictionaries. Threads may share it, and it can be forked or pickled.

    It starts processes as it needs them. They end with close(), a with block, the Tagger or Python.
    """

    def __init__(
        self,
        model: FilePath | None = None,
        *,
        lang: Literal["zh", "en"] | None = None,
        dictionaries: FilePath | Iterable[FilePath] = (),
        tokenizer: FilePath | None = None,
        idf: FilePath | None = None,
        threads: int | None = None,
    ) -> None:
        if isinstance(dictionaries, (str, os.PathLike)):
            dictionaries = [dictionaries]
        options = {
            "model": _find(model, "zh", "en"),
            "lang": lang,
            "dict": [_find(path) for path in dictionaries],
            "tokenizer": _find(tokenizer, "zh", "en", "gse", "chars", "fields"),
            "threads": threads,
        }
        self.__setstate__((as_flags(options), _find(idf)))

    def __getstate__(self) -> tuple[Arguments, str | None]:
        return self._flags, self._idf

    def __setstate__(self, state: tuple[Arguments, str | None]) -> None:
        self._flags, self._idf = state
        self._pool = Pool()
        weakref.finalize(self, self._pool.close)

    def __enter__(self) -> "Tagger":  # noqa: PYI034, as Python 3.10 has no Self
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the processes, once their calls have returned. A later call starts anew, and reads the files again."""
        self._pool.close()

    def words(self, text: str, *, search: bool = False) -> list[str]:
        """Split text into words. search adds the overlapping ones that an index needs."""
        return cast("list[str]", self._answer(text, "words", search=search))

    def segment(self, text: str, *, search: bool = False) -> list[Token]:
        """Like words, with offsets."""
        return cast("list[Token]", self._answer(text, "segment", search=search))

    def tag(self, text: str, *, stage: str | None = None, marginals: bool = False) -> Reading[Token]:
        """Label each token. The stage "all" adds lemma and feats, and marginals adds probabilities."""
        return cast("Reading[Token]", self._answer(text, "tag", stage=stage, marginals=marginals))

    def entities(
        self,
        text: str,
        *,
        types: str | Sequence[str] | None = None,
        patterns: Mapping[str, str] | None = None,
        stage: str | None = None,
        marginals: bool = False,
    ) -> Reading[Entity]:
        """Find names. types chooses some, or "all"; patterns gives further types a regular expression each."""
        return cast(
            "Reading[Entity]", self._answer(text, "entities", types=types, patterns=patterns, stage=stage, marginals=marginals)
        )

    def mask(self, text: str, *, types: str | Sequence[str] | None = None, patterns: Mapping[str, str] | None = None) -> str:
        """Replace each entity by its type, as [PER]. Names are missed, so the result is not sure to be anonymous."""
        return cast("str", self._answer(text, "mask", types=types, patterns=patterns))

    def keywords(self, text: str, *, top: int | None = None) -> list[Keyword]:
        """Find the phrases that say what a text is about, best first."""
        return cast("list[Keyword]", self._answer(text, "keywords", top=top))

    @overload
    def pipe(
        self, texts: Iterable[str], task: Literal["words"] = ..., *, batch_size: int = ..., **options: Any
    ) -> Iterator[list[str]]: ...
    @overload
    def pipe(
        self, texts: Iterable[str], task: Literal["segment", "tag"], *, batch_size: int = ..., **options: Any
    ) -> Iterator[Reading[Token]]: ...
    @overload
    def pipe(
        self, texts: Iterable[str], task: Literal["entities"], *, batch_size: int = ..., **options: Any
    ) -> Iterator[Reading[Entity]]: ...
    @overload
    def pipe(self, texts: Iterable[str], task: Literal["mask"], *, batch_size: int = ..., **options: Any) -> Iterator[str]: ...
    @overload
    def pipe(
        self, texts: Iterable[str], task: Literal["keywords"], *, batch_size: int = ..., **options: Any
    ) -> Iterator[list[Keyword]]: ...
    def pipe(self, texts: Iterable[str], task: str = "words", *, batch_size: int = 1000, **options: Any) -> Iterator[Any]:
        """Yield for each text what the method named task returns, which takes the options.

        It is much faster than a call for each. It reads at most batch_size texts ahead, in the caller's thread.
        """
        if isinstance(texts, str):
            raise TypeError("pipe takes many texts; put this one in a list")
        if task not in _TASKS:
            raise ValueError(f"there is no task {task!r}; choose from {', '.join(_TASKS)}")
        inspect.signature(getattr(self, task)).bind("", **options)
        return self._pipe(texts, task, batch_size, **options)

    def _answer(self, text: str, task: str, **options: Any) -> Any:
        return next(self._pipe([text], task, 1, **options))

    def _pipe(self, texts: Iterable[str], task: str, batch_size: int, **options: Any) -> Iterator[Any]:
        command, read = _TASKS[task]
        if not isinstance(options.get("types"), (str, type(None))):
            options["types"] = ",".join(options["types"])
        options["pattern"] = [f"{name}={expression}" for name, expression in (options.pop("patterns", None) or {}).items()]
        options["idf"] = self._idf if task == "keywords" else None
        flags = ("--format=jsonl", *self._flags, *as_flags(options))
        for batch, records, is_exact in _batches(texts, batch_size):
            lines = None
            if task == "words" and is_exact:
                # Words between spaces are several times as quick to read. The program refuses what they cannot show.
                with contextlib.suppress(Error):
                    lines = self._pool.ask(("segment", *flags), records)
            if lines:
                yield from map(_answers.read_spaced_words, lines)
            else:
                yield from map(read, batch, self._pool.ask((*command.split(), *flags), records))


def _find(path: FilePath | None, *built_in: str) -> str | None:
    """Return a path that holds wherever the program starts, and fail now if there is no such file."""
    if path is None or path in built_in:
        return path and str(path)
    Path(path).stat()
    return str(Path(path).absolute())


_quote = json.JSONEncoder(ensure_ascii=False).encode
_SURROGATE = re.compile("[\ud800-\udfff]")


def _batches(texts: Iterable[str], batch_size: int) -> Iterator[tuple[list[str], list[bytes], bool]]:
    """Yield some texts, their records, and whether those hold them exactly. The texts before a failure come first."""
    batch: list[str] = []
    records: list[bytes] = []
    size, is_exact = 0, True
    try:
        for text in texts:
            if not isinstance(text, str):
                raise TypeError(f"a text must be a str, not {type(text).__name__}")
            try:
                quoted = _quote(text).encode()
            except UnicodeEncodeError:  # one character for one, so that the offsets hold
                quoted, is_exact = _quote(_SURROGATE.sub("\ufffd", text)).encode(), False
            record = b'{"text":%b}\n' % quoted
            if len(record) > _MOST_RECORD_BYTES:
                raise ValueError("a text must be under 64 MiB; pass it in parts")
            batch.append(text)
            records.append(record)
            size += len(record)
            if len(batch) >= batch_size or size >= _BATCH_BYTES:
                yield batch, records, is_exact
                batch, records, size, is_exact = [], [], 0, True
    except Exception:
        if batch:
            yield batch, records, is_exact
        raise
    if batch:
        yield batch, records, is_exact
