"""Entities as PER, LOC and ORG, and the vote on them."""

import re
from collections import Counter
from typing import NamedTuple

from columns import Rows
from tokens import UNKNOWN, Sentence, Token, spans, words

NAMES_OF_TYPES = {"PER": "PER PERSON person politician writer scientist researcher",
                  "LOC": "LOC GPE FAC location country",
                  "ORG": "ORG CORP corporation organisation politicalparty band university"}
TYPES = {name: kind for kind, names in NAMES_OF_TYPES.items() for name in names.split()}
# Some of each of these are of our types.
MIXED_TYPES = {"group", "GRP", "misc", "musicalartist", "magazine", "academicjournal", "conference", "astronomicalobject",
               "election", "event", "award"}


class Entity(NamedTuple):
    start: int
    end: int
    type: str


def from_labels(labels: list[str]) -> list[Entity]:
    """The entities of our three types that BIO labels mark."""
    found: list[Entity] = []
    for at, label in enumerate(labels):
        if label.startswith("I-") and found and found[-1].end == at and found[-1].type == label[2:]:
            found[-1] = found[-1]._replace(end=at + 1)
        elif label != "O":
            found.append(Entity(at, at + 1, label[2:]))
    return [entity._replace(type=TYPES[entity.type]) for entity in found if entity.type in TYPES]


def to_labels(entities: list[Entity], length: int) -> list[str]:
    labels = ["O"] * length
    for start, end, kind in entities:
        labels[start:end] = ["B-" + kind] + ["I-" + kind] * (end - start - 1)
    return labels


def in_our_types(rows: Rows) -> Rows:
    labels = to_labels(from_labels([label for _, label in rows]), len(rows))
    return [(word, UNKNOWN if given[2:] in MIXED_TYPES else label) for (word, given), label in zip(rows, labels, strict=True)]


def names_in(sentences: list[Rows], kind: str, space: str) -> list[str]:
    """The distinct entities of a type."""
    known = [rows for rows in sentences if all(label != UNKNOWN for _, label in rows)]
    return sorted({space.join(word for word, _ in rows[start:end]) for rows in known
                   for start, end, found in from_labels([label for _, label in rows]) if found == kind})


def as_rows(text: str, labels: list[str], token: re.Pattern[str]) -> Rows:
    """Each token has the label of its first character."""
    return [(found[0], labels[found.start()]) for found in token.finditer(text)]


def by_character(sentence: Sentence) -> list[Entity]:
    places = spans(words(sentence))
    found = from_labels([token.entity for token in sentence])
    return [Entity(places[start][0], places[end - 1][1], kind) for start, end, kind in found]


def without_punctuation(found: list[Entity], characters: str) -> list[Entity]:
    """Some teachers take a comma or a bracket into a name, or even call one a name."""
    trimmed = []
    for start, end, kind in found:
        while start < end and not characters[start].isalnum():
            start += 1
        while start < end and not characters[end - 1].isalnum():
            end -= 1
        if start < end:
            trimmed.append(Entity(start, end, kind))
    return trimmed


def as_names(sentence: Sentence, labels: list[str]) -> Sentence:
    """Makes a typed name of each word that is a whole entity. Of a name in any other entity the type is unknown."""
    kinds = {(start, end): kind for start, end, kind in from_labels(labels)}
    named = []
    for token, (start, end) in zip(sentence, spans(words(sentence)), strict=True):
        if (start, end) in kinds:
            token = Token(token.word, "PROPN", "B-" + kinds[start, end])
        elif token.tag == "PROPN" and labels[start] != "O":
            token = token._replace(entity=UNKNOWN)
        named.append(token)
    return named


def vote(opinions: list[list[Entity]], length: int) -> list[str]:
    """An entity stands where two teachers find it. What else any teacher marks is unknown."""
    counts = Counter(entity for opinion in opinions for entity in opinion)
    labels = to_labels([entity for entity, count in counts.items() if count >= 2], length)
    for start, end, _ in counts:
        labels[start:end] = [UNKNOWN if label == "O" else label for label in labels[start:end]]
    return labels
