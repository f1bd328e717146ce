"""English entities: the gold corpora in our types, written business text, and the passes that train en-large."""

import random
import re
from collections.abc import Callable
from pathlib import Path

from columns import Rows, parse_rows, read_columns, read_lines, read_text, write_columns
from entities import as_rows, in_our_types, names_in, to_labels
from grammar import Grammar
from tokens import UNKNOWN

# Each corpus, with the share of it that en-large learns from.
GOLD = {"wikigold": ("wikigold.txt", 0.5), "twitter": ("twitter.txt.gz", 0.15), "wnut": ("wnut17.txt.gz", 0.15),
        "crossner": ("crossner.tsv.gz", 0.12), "filings": ("sec-filings.tsv.gz", 0.2)}
WRITTEN = 12_000
WRITTEN_A_PASS = 1300
PARTIES = {"borrower", "borrowers", "lender", "lenders", "bank", "agent"}
WORD = re.compile(r"\S+")
FULL_NAME = re.compile("[A-Z][a-z]+ [A-Z][a-z]{2,}")


def label(corpora: Path, labelled: Path) -> None:
    gold = {name: [our_standard(rows) for rows in read_columns(corpora / "entities" / file)] for name, (file, _) in GOLD.items()}
    universal = read_columns(corpora / "entities/en-train.tsv.gz")
    held_out = [[(row[1], row[2]) for row in rows] for rows in parse_rows(read_text(corpora / "entities/en-dev.iob2"))]
    written = write_business_text(corpora, universal + gold["wikigold"] + gold["crossner"])
    for name, sentences in (gold | {"uner": universal, "uner-dev": held_out, "written": written}).items():
        write_columns(labelled / f"en-entities-{name}.tsv", sentences)

    chance = random.Random(0)
    others = [rows for name, (_, share) in GOLD.items() for rows in gold[name] if chance.random() < share]
    for number, more in enumerate([others, chance.sample(others, len(others) // 8)], 1):
        # A sentence without a name teaches little, and costs as much.
        chosen = [rows for rows in universal if may_have_name(rows) or chance.random() < 0.2]
        chosen += more + chance.sample(written, WRITTEN_A_PASS)
        write_columns(labelled / f"en-adapter-{number}.tsv", (recased(rows, chance) for rows in chosen))


def our_standard(rows: Rows) -> Rows:
    """The corpora of tweets disagree on handles and hashtags, and that of loans takes `Borrower` for a name."""
    marked = in_our_types(rows)
    around = [("", "O"), *marked, ("", "O")]
    for at, (before, (word, _), after) in enumerate(zip(around, marked, around[2:])):
        if word[0] in "@#" or before[0] in ("@", "#"):
            marked[at] = word, UNKNOWN
        elif word.lower() in PARTIES and before[1] == after[1] == "O":
            marked[at] = word, "O"
    return marked


def may_have_name(rows: Rows) -> bool:
    return any(label != "O" or at > 0 and len(word) > 1 and word[0].isupper() for at, (word, label) in enumerate(rows))


def recased(rows: Rows, chance: random.Random) -> Rows:
    changes: list[Callable[[str], str]] = [str, str.lower, str.upper]
    change = chance.choices(changes, [92, 7, 1])[0]
    return [(change(word), label) for word, label in rows]


def write_business_text(corpora: Path, gold: list[Rows]) -> list[Rows]:
    people = [name for name in names_in(gold, "PER", " ") if FULL_NAME.fullmatch(name)]
    lemmas = [line.split(",") for line in read_lines(corpora / "lexicons/en-lemmas.csv.gz")]
    used = {word for rows in gold for word, _ in rows}
    grammar = Grammar("en", {
        "person": people,
        "first": [name.split()[0] for name in people],
        "last": [name.split()[1] for name in people],
        "place": [name for name in names_in(gold, "LOC", " ") if name.istitle()],
        "organisation": [name for name in names_in(gold, "ORG", " ") if name[0].isupper() and name.count(" ") < 3],
        "word": [row[0].title() for row in lemmas if row[1] == "noun" and row[0] == row[2] and 3 < len(row[0]) < 8 and row[0] in used],
    })
    written = (grammar.write() for _ in range(WRITTEN))
    return [as_rows(text, to_labels(found, len(text)), WORD) for text, found in written]
