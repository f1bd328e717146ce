"""Chinese entities: the gold corpus, written business text, and the passes that train zh-large."""

import json
import random
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import dictionaries
from cache import write
from columns import Rows, parse_rows, read_columns, read_lines, read_text, write_columns
from entities import Entity, as_rows, names_in, to_labels
from grammar import Grammar

# How many sentences of each source the teachers vote on. Wikipedia has its gold ones.
VOTED = {"news": 3200, "kdconv": 700, "crosswoz": 200, "laws": 250, "tatoeba": 900}
WRITTEN = 40_000
WRITTEN_A_PASS = 2600
# The small model needs more: it takes any strange word for a person, and whatever stands in a firm's place for a firm.
TITLES, REMARKS, MENTIONS, DEALS = 50_000, 15_000, 16_000, 5_000
SURNAMES, ENDINGS = 150, 120
LATIN = "0-9A-Za-zÀ-ÿ０-９Ａ-Ｚａ-ｚ"
TOKEN = re.compile(rf"[{LATIN}]+(?:\.[0-9]+)?|\S")  # near enough to how the product splits for zh-large
CHARACTER = re.compile(r"\S")
HAN_NAME = re.compile("[一-鿿]{2,4}")
LATIN_NAME = re.compile("[A-Z][A-Za-z]{2,9}")
ORGANISATION = re.compile(
    r"\b(Group|(?i:company|corporation|corp|inc|ltd|brand|manufacturer|conglomerate|retailer|(?<!mountain )(?<!island )chain|platform|"
    r"airlines?|airways|bank|university|college|ministry|agency|club|team|party|organi[sz]ation|association|council|commission|"
    r"committee|institute|bureau|administration))\b")
LIFETIME = re.compile(r"\(\D{0,8}\d{3,4} ?[-–]")


def label(corpora: Path, labelled: Path, sentences: Callable[[str], list[str]], vote: Callable[[list[str]], list[list[str]]]) -> None:
    """The vote gives a label for each character that is no space."""
    chance = random.Random(0)
    gold, held_out = read_gold(corpora, "train"), read_gold(corpora, "dev")
    texts = [text for name, count in VOTED.items() for text in chance.sample(sentences(name), count)]
    voted = [as_rows("".join(text.split()), labels, TOKEN) for text, labels in zip(texts, vote(texts), strict=True)]
    grammar = business_grammar(corpora, gold, read_columns(labelled / "en-entities-written.tsv"))
    written = [grammar.write() for _ in range(WRITTEN)]
    write_columns(labelled / "zh-entities-uner.tsv", map(spelt, gold))
    write_columns(labelled / "zh-entities-uner-dev.tsv", map(spelt, held_out))
    write_for_small_model(labelled, grammar, written)

    chance.shuffle(voted)
    traditional = {ord(new): chr(old) for old, new in dictionaries.simplifier(corpora).items()}
    for number, more in enumerate([voted[len(voted) // 3 :], voted[: len(voted) // 3]], 1):
        chosen = gold + more + [as_rows(text, to_labels(found, len(text)), TOKEN)
                                for text, found in chance.sample(written, WRITTEN_A_PASS)]
        chosen = [[(word.translate(traditional), label) for word, label in rows] if chance.random() < 0.06 else rows for rows in chosen]
        # A user's corpus of characters has each letter apart.
        write_columns(labelled / f"zh-adapter-{number}.tsv", (spelt(rows) if chance.random() < 0.1 else rows for rows in chosen))


def write_for_small_model(labelled: Path, grammar: Grammar, written: list[tuple[str, list[Entity]]]) -> None:
    """Each file has a weight of its own. It changes the grammar."""

    def save(name: str, sentences: list[tuple[str, list[Entity]]]) -> None:
        write(labelled / f"zh-entities-{name}.jsonl", "".join(json.dumps({"text": text, "label": found}) + "\n" for text, found in sentences))

    save("titles", [grammar.write("any title") for _ in range(TITLES)])
    save("mentions", [grammar.write("any mention") for _ in range(MENTIONS)])
    grammar.choices["firm"] = ["{plain firm}"]
    deals = [grammar.write("deal") for _ in range(DEALS)]
    grammar.choices["firm"] = ["{no firm}"]
    del grammar.types["firm"]
    save("written", written + deals + [grammar.write("any remark") for _ in range(REMARKS)])


def read_gold(corpora: Path, split: str) -> list[Rows]:
    sentences = parse_rows(read_text(corpora / f"entities/zh-{split}.iob2"))
    return [cut([(row[1], row[2]) for row in rows], TOKEN) for rows in sentences]


def spelt(rows: Rows) -> Rows:
    return cut(rows, CHARACTER)


def cut(rows: Rows, token: re.Pattern[str]) -> Rows:
    return [(part, label.replace("B-", "I-") if at else label) for word, label in rows for at, part in enumerate(token.findall(word))]


def listed_organisations(corpora: Path) -> list[str]:
    """Those words of CC-CEDICT that are only names, and whose first sense is a company or the like."""
    entries = dictionaries.cedict_entries(corpora)
    common = {word for _, word, rest in entries if rest[1].islower()}
    senses = ((word, rest.split("/")[1]) for _, word, rest in entries if len(word) > 1 and word not in common)
    return [word for word, sense in senses if ORGANISATION.search(sense) and not LIFETIME.search(sense)]


def business_grammar(corpora: Path, gold: list[Rows], english: list[Rows]) -> Grammar:
    def lines(name: str) -> list[str]:
        return read_lines(corpora / f"lexicons/names/zh-{name}.txt.gz")

    def terms(field: str) -> list[str]:
        return [word for word in dictionaries.thuocl(corpora, field) if len(word) < 8 and word not in names and word[:2] not in cities]

    places = lines("places")
    cities = [place[:-1] for place in places if place.endswith("市") and len(place) == 3]
    meanings = dictionaries.meanings(corpora)
    names = set(lines("companies"))
    people = [name for name in dictionaries.thuocl(corpora, "lishimingren") if HAN_NAME.fullmatch(name) and len(name) < 4]
    people += [name for name in names_in(gold, "PER", "") if len(name) == 3]
    surnames = Counter(name[0] for name in people if "surname" in meanings.get(name[0], "")).most_common(SURNAMES)
    brands = sorted(name for name in names if HAN_NAME.fullmatch(name) and name not in meanings)
    family, foreign = dict(surnames), set("".join(name for name in names_in(gold, "PER", "") if "·" in name))
    endings = Counter(name[2:] for name in brands if len(name) == 4 and name[2:] in meanings).most_common(ENDINGS)
    return Grammar("zh", {
        "known person": names_in(gold, "PER", ""),
        "surname": [surname for surname, count in surnames for _ in range(count)],
        "given": [name[1:] for name in people if name[0] in family and name[1:] not in meanings],
        "known place": [name for name in names_in(gold, "LOC", "") if HAN_NAME.fullmatch(name)],
        "province": [place[:-1] for place in places if place.endswith("省")],
        "city": cities + 20 * ["北京", "上海", "深圳", "广州", "杭州", "成都"],
        "district": [place for place in places if place[-1] in "区县" and len(place) < 5],
        "town": [place for place in places if place.endswith(("镇", "街道")) and len(place) < 6],
        "known organisation": [name for name in names_in(gold, "ORG", "") if len(name) > 3],
        "brand": brands,
        "personal brand": [name for name in brands if name[0] in family and len(name) < 4 or foreign.issuperset(name)],
        "ending": [ending for ending, _ in endings],
        "listed organisation": listed_organisations(corpora),
        "latin name": [name for name in names_in(english, "ORG", " ") if LATIN_NAME.fullmatch(name)],
        "word": [word for _, word, rest in dictionaries.cedict_entries(corpora) if len(word) in (2, 3) and rest[1].islower()],
        "food": terms("food"), "medical": terms("medical"), "software": terms("IT"),
        "car part": [word for word in terms("car") if word[-1] in "器灯泵阀盘轮箱轴网杆"],
    })
