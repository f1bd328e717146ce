"""Reads corpora, and writes the column files that training reads."""

import gzip
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from cache import write

Rows = list[tuple[str, str]]  # the words of a sentence, each with its label


def read_text(path: Path) -> str:
    data = path.read_bytes()
    return (gzip.decompress(data) if path.suffix == ".gz" else data).decode("utf-8-sig")


def read_lines(path: Path) -> list[str]:
    """The lines that hold text, with single spaces and without stray byte order marks."""
    return [" ".join(line.split()) for line in re.split("[\r\n]", read_text(path).replace("\ufeff", "")) if line.strip()]


def parse_rows(text: str) -> list[list[list[str]]]:
    """The sentences of CoNLL-U or a file like it, without comments, multiword tokens and empty nodes."""
    blocks = [[line.split("\t") for line in block.split("\n")] for block in text.split("\n\n")]
    sentences = [[row for row in block if row[0].isdigit()] for block in blocks]
    return [rows for rows in sentences if rows]


def read_columns(path: Path) -> list[Rows]:
    """The sentences of a file with a word and a label on each line."""
    blocks = [[line.split() for line in block.split("\n")] for block in re.split(r"\n\s*\n", read_text(path))]
    sentences = [[(row[0], row[1]) for row in rows if len(row) == 2] for rows in blocks]
    return [rows for rows in sentences if rows and rows[0][0] != "-DOCSTART-"]


def format_columns(sentences: Iterable[Iterable[Sequence[str]]]) -> str:
    return "".join("".join("\t".join(row) + "\n" for row in rows) + "\n" for rows in sentences)


def write_columns(path: Path, sentences: Iterable[Iterable[Sequence[str]]]) -> None:
    write(path, format_columns(sentences))
