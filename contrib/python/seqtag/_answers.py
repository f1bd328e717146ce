"""What a Tagger returns, and how that is read from the program's JSON."""

import json
from collections.abc import Iterable
from typing import Any, NamedTuple, TypeVar

from ._process import Error


class Token(NamedTuple):
    """A word, which is text[start:end]. The fields that were not asked for are None."""

    text: str
    start: int
    end: int
    label: str | None = None
    probability: float | None = None
    lemma: str | None = None
    feats: str | None = None


class Entity(NamedTuple):
    """A name or another span, which is text[start:end]."""

    text: str
    start: int
    end: int
    type: str
    probability: float | None = None


class Keyword(NamedTuple):
    """A phrase. Its score, from 0 to 1, ranks it among those of its text."""

    text: str
    score: float


Item = TypeVar("Item")


class Reading(list[Item]):
    """A list of tokens or entities. With marginals, it has the probability that it is wholly right."""

    def __init__(self, items: Iterable[Item] = (), probability: float | None = None) -> None:
        super().__init__(items)
        self.probability = probability


def _parse(line: bytes) -> Any:
    answer = json.loads(line.decode())
    if "error" in answer:
        raise Error(answer["error"])
    return answer


# Each item is cut from the caller's text, which may have surrogates that the program never saw.


def read_tokens(text: str, line: bytes) -> Reading[Token]:
    answer = _parse(line)
    tokens = [
        Token(
            text[t["start"] : t["end"]], t["start"], t["end"], t.get("label"), t.get("marginal"), t.get("lemma"), t.get("feats")
        )
        for t in answer["tokens"]
    ]
    return Reading(tokens, answer.get("probability"))


def read_words(text: str, line: bytes) -> list[str]:
    return [text[t["start"] : t["end"]] for t in _parse(line)["tokens"]]


def read_spaced_words(line: bytes) -> list[str]:
    """Read the format words, in which U+00A0 stands for a space inside one."""
    spaced = line.decode().strip(" \n")
    words = spaced.split(" ") if spaced else []
    return [word.replace("\xa0", " ") for word in words] if "\xa0" in spaced else words


def read_entities(text: str, line: bytes) -> Reading[Entity]:
    answer = _parse(line)
    entities = [
        Entity(text[e["start"] : e["end"]], e["start"], e["end"], e["type"], e.get("probability")) for e in answer["entities"]
    ]
    return Reading(entities, answer.get("probability"))


def read_masked(_: str, line: bytes) -> str:
    return str(_parse(line)["text"])


def read_keywords(_: str, line: bytes) -> list[Keyword]:
    return [Keyword(k["text"], k["score"]) for k in _parse(line)["keywords"]]
