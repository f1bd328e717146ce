"""Writes labelled sentences from a grammar, for the kinds of text that no open corpus has.

In a grammar, `= name` begins a rule, and its choices follow, between bars or on lines of their own.
`{name}` in a choice stands for a choice of that rule. What a rule writes is an entity if its heading ends in a type.
"""

import random
import re
from pathlib import Path

from columns import read_text
from entities import TYPES, Entity

REFERENCE = re.compile(r"\{(.+?)\}")


class Grammar:
    def __init__(self, language: str, lists: dict[str, list[str]]) -> None:
        self.choices = dict(lists)
        self.types: dict[str, str] = {}
        self.chance = random.Random(0)
        for rule in read_text(Path(__file__).with_name("grammars") / f"{language}.txt").split("\n= ")[1:]:
            name, *lines = rule.strip().split("\n")
            rest, _, last = name.rpartition(" ")
            if last in TYPES:
                name = rest or last
                self.types[name] = last
            self.choices[name] = [choice.strip() for line in lines for choice in line.split("|")]

    def write(self, rule: str = "start", at: int = 0) -> tuple[str, list[Entity]]:
        """A text, with its entities by character, as if it began at an offset."""
        text = ""
        found: list[Entity] = []
        for i, part in enumerate(REFERENCE.split(self.chance.choice(self.choices[rule]))):
            written, inner = self.write(part, at + len(text)) if i % 2 else (part, [])
            text += written
            found += inner
        return text, [Entity(at, at + len(text), self.types[rule])] if rule in self.types else found
