"""The vote on Chinese words, and the repairs that bring it to the standard of docs/reference/chinese.md."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from tokens import Sentence, Token, cuts, spans, words

NUMERALS = "一二两三四五六七八九十几半"
DETERMINERS = "这那哪每某此该各"
CLASSIFIERS = "个种位次件条张只家项批名本部座场份类句段首天年声眼步块杯"
ADVERBS = "不也都就却更才而竟正倒乃便总真又仍"
AUXILIARIES = "是会要能有"
DEGREES = "很最太更较挺"
ADJECTIVES = "大小好多少高低快慢美差早长强难远贵"
SUFFIXES = "人者员师家性化率度量费税险权法罪证书表单卡票机器仪具品剂液素酸药症病炎管膜体肉汤茶酒菜店馆厅院所站场厂局部委处室园区村镇路街桥门宫碑寺山湖河岛"
# Verbs and particles that the teachers tend to glue to the word before.
FOLLOWERS = "来去到了的得着过给是有在于"
# Pairs that grammar makes freely. The teachers join the commonest and cut the rest, and so do dictionaries.
FREE_PAIR = re.compile(f"[{NUMERALS}{DETERMINERS}][{CLASSIFIERS}]|[{ADVERBS}][{AUXILIARIES}]|[{DEGREES}][{ADJECTIVES}]")
# Those of them that have a meaning of their own.
FIXED_PAIRS = {"这个", "那个", "哪个", "每天", "每年", "各位", "半天", "不要", "总是", "而是", "很多", "最好"}
# Dictionaries list phrases too: a negated word, one with a particle or a localiser, and one that starts with a free pair.
PHRASE = re.compile(f"不..|..[了的着吗呢吧上里中]|.[不了一].|(?:{FREE_PAIR.pattern}).")
# Words that their form defines, whatever the teachers say.
FORMULA = re.compile(
    r"(?<![\d.])(?:\d{4}年(?![代度])|\d{1,2}(?:月份?|日))"
    r"|\d+(?:[.:]\d+)*[%％]|\d+(?:[.:]\d+)+"
    r"|[A-Za-z][A-Za-z0-9]*(?:[-_.][A-Za-z0-9]+)+|(?<![A-Za-z])[Cc](?:\+\+|#)"
    r"|—+|…+|\.{2,}"
)
# Places where a word always ends: around most punctuation, and between a number and its unit.
PUNCTUATION = "，。、；！？!?“”‘’「」『』《》〈〉【】（）()\\[\\]\"·•・‧~～@"
CERTAIN_CUT = re.compile(f"(?<=[{PUNCTUATION}])|(?=[{PUNCTUATION}])|(?<=\\d)(?=[\u4e00-\u9fff])(?![年月日号点时万亿千百多余])")
HAN = re.compile("[\u4e00-\u9fff]+")


class Opinions(NamedTuple):
    """One sentence as each teacher splits it."""

    treebank: Sentence
    spacy: Sentence
    lac_segmenter: Sentence
    lac_tagger: Sentence


@dataclass(frozen=True)
class Dictionary:
    words: set[str]
    """General words, from CC-CEDICT."""
    idioms: set[str]
    terms: set[str]
    """Words of special fields, from THUOCL."""
    free_characters: set[str]
    """Those that most often are words alone."""


def vote(text: str, opinions: Opinions, dictionary: Dictionary) -> list[str]:
    """The words of a text, in which a space is a certain cut."""
    characters = "".join(text.split())
    votes = Counter(cut for opinion in opinions for cut in cuts(opinion))
    kept = {0} | {cut for cut, count in votes.items() if count >= 2}
    kept -= inside_listed_words(opinions, kept, dictionary)
    kept -= inside_shattered_words(characters, kept, dictionary)
    kept |= inside_free_pairs(characters, kept, cuts(opinions.spacy), dictionary)
    kept |= before_followers(characters, kept, dictionary)
    for piece, (offset, end) in zip(text.split(), spans(text.split()), strict=True):
        kept |= {offset + cut.start() for cut in CERTAIN_CUT.finditer(piece)} | {end}
        kept -= inside_formulas(piece, offset, kept)
    return [characters[start:end] for start, end in pairwise(sorted(kept))]


def inside_listed_words(opinions: Opinions, kept: set[int], dictionary: Dictionary) -> set[int]:
    """Restores words that a minority of the teachers give, where their edges stand."""
    whole = Counter(span for opinion in opinions for span in spans(words(opinion)))
    by_spacy = set(spans(words(opinions.spacy)))
    inside: set[int] = set()
    for opinion in opinions:
        for token, (start, end) in zip(opinion, spans(words(opinion)), strict=True):
            if start in kept and end in kept and deserves(token, whole[start, end], (start, end) in by_spacy, dictionary):
                inside.update(range(start + 1, end))
    return inside


def deserves(token: Token, teachers: int, by_spacy: bool, dictionary: Dictionary) -> bool:
    word = token.word
    if len(word) not in (2, 3):
        return False
    if token.tag == "PER" and teachers >= 2 or word in FIXED_PAIRS and teachers >= 2:
        return True
    if PHRASE.fullmatch(word):
        return False
    if word not in dictionary.words:
        return teachers >= 2 and word[:-1] in dictionary.words and len(word) == 3 and word[-1] in SUFFIXES
    return len(word) == 3 or by_spacy and teachers >= 2 or dictionary.free_characters.isdisjoint(word)


def inside_shattered_words(characters: str, kept: set[int], dictionary: Dictionary) -> set[int]:
    """Mends idioms, and terms that the teachers do not know and so cut into characters."""
    inside: set[int] = set()
    edges = sorted(kept)
    for i, start in enumerate(edges):
        for j in range(i + 2, min(i + 7, len(edges))):
            word = characters[start : edges[j]]
            if len(word) >= 4 and (word in dictionary.idioms or word in dictionary.terms and shattered(edges[i : j + 1])):
                inside.update(edges[i + 1 : j])
    return inside


def shattered(edges: list[int]) -> bool:
    return sum(end - start == 1 for start, end in pairwise(edges)) >= 2


def inside_formulas(piece: str, offset: int, kept: set[int]) -> set[int]:
    found = [(offset + formula.start(), offset + formula.end()) for formula in FORMULA.finditer(piece)]
    return {at for start, end in found if start in kept and end in kept for at in range(start + 1, end)}


def inside_free_pairs(characters: str, kept: set[int], spacy_cuts: set[int], dictionary: Dictionary) -> set[int]:
    """spaCy, whose standard is nearest ours, decides on two characters that the dictionary lacks."""
    inside = set()
    for start, end in pairwise(sorted(kept)):
        word = characters[start:end]
        unlisted = len(word) == 2 and HAN.fullmatch(word) and word not in dictionary.words
        free = unlisted and start + 1 in spacy_cuts and not dictionary.free_characters.isdisjoint(word)
        if word not in FIXED_PAIRS and (free or FREE_PAIR.fullmatch(word)):
            inside.add(start + 1)
    return inside


def before_followers(characters: str, kept: set[int], dictionary: Dictionary) -> set[int]:
    """In 走过来 the last two characters belong together, but only a verb takes such a complement, and no numeral."""
    found = set()
    for start, end in pairwise(sorted(kept)):
        word = characters[start:end]
        glued = len(word) == 3 and word[2] in FOLLOWERS and word[:2] in dictionary.words and word not in dictionary.words
        if glued and (word[1:] not in dictionary.words or word[0] in NUMERALS):
            found.add(end - 1)
    return found
