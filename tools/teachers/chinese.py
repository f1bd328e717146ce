"""Chinese text with the words, tags and entities that the teachers vote for, and the word lists that fit it."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from pathlib import Path

import chinese_entities
import clusters
import dictionaries
import entities
import lexicon
import standard
import tags
import teachers
import variation
from cache import Teacher, labelled
from columns import format_columns, parse_rows, read_lines, read_text, write_columns
from standard import Opinions
from teachers import Command
from tokens import Sentence, Token, spans, words

# How many sentences of each source get words, and how many of those get tags and entities too. None is all.
RAW = {"crosswoz": (None, 5000), "kdconv": (None, None), "laws": (None, 5000), "tatoeba": (None, 50_000),
       "wiki": (100_000, 40_000)}
TREEBANKS = {"gsdsimp": ["gsdsimp/train.tsv", "gsdsimp/dev.conllu"], "pud": ["zh-extra/pud.conllu"],
             "everyday": ["zh-extra/cfl.conllu", "zh-extra/hk.conllu"]}
SENTENCE = re.compile("[^。]+。?[”）]?")
CHAT_SENTENCES = 3000  # from each of kdconv and tatoeba
TERM_SENTENCES = 6000


@dataclass
class Source:
    name: str
    texts: list[str]
    opinions: list[Opinions]
    tagged: int | None = None
    gold: bool = False


@dataclass(frozen=True)
class Labeller:
    corpora: Path
    cache: Path
    tagger: Command
    lac: Path
    gse: Path

    def label(self) -> None:
        sources = list(self.sources())
        dictionary = dictionaries.dictionary(self.corpora, (o.spacy for source in sources for o in source.opinions))
        everything: list[list[str]] = []
        conversation: list[Sentence] = []
        named: list[Sentence] = []
        nameless: list[Sentence] = []
        for source in sources:
            split = self.find_words(source, dictionary)
            everything += split
            lines = [" ".join(sentence) for sentence in split[: source.tagged]]
            by_spacy = self.ask("spacy-tagger", teachers.spacy_tagger("zh_core_web_md"), lines)
            tagged = self.tag(source, by_spacy)
            if source.name != "gsdsimp":  # which has gold entities
                labels = self.find_entities(source.texts[: source.tagged], by_spacy)
                tagged = list(map(entities.as_names, tagged, labels))
                named += tagged
                nameless += compress(tagged, (set(each) == {"O"} for each in labels))
            self.write_tags(source.name, tagged)
            if source.name in ("kdconv", "tatoeba"):
                conversation += tagged[:CHAT_SENTENCES]
        self.find_words(self.news(), dictionary)  # The lexicon does not count these, so they show how it fares on new text.
        entries = lexicon.build(lexicon.listed(self.corpora, self.gse), everything)
        terms = dictionaries.names_of_things(self.corpora) & set(entries)
        self.write_variations(conversation, nameless, sorted(terms))
        self.write_word_lists(entries, terms, named)

    def find_words(self, source: Source, dictionary: standard.Dictionary) -> list[list[str]]:
        split = [standard.vote(text, o, dictionary) for text, o in zip(source.texts, source.opinions, strict=True)]
        write_columns(self.output(f"words-{source.name}"), ([[word] for word in sentence] for sentence in split))
        return split

    def write_variations(self, conversation: list[Sentence], nameless: list[Sentence], terms: list[str]) -> None:
        chance = random.Random(0)
        self.write_tags("chat", [variation.as_chat(sentence, chance) for sentence in conversation])
        self.write_tags("terms", [variation.with_term(s, chance.choice(terms), chance) for s in chance.sample(nameless, TERM_SENTENCES)])

    def write_word_lists(self, entries: dict[str, lexicon.Entry], terms: set[str], named: list[Sentence]) -> None:
        listed = sorted(entries)
        write_columns(self.output("lexicon"), [[(word, str(entries[word].frequency), entries[word].tag) for word in listed]])
        alone = dict(zip(listed, self.ask("lac-tagger", teachers.lac_tagger(), listed), strict=True))
        classes = clusters.chinese(alone, terms, dictionaries.meanings(self.corpora), named)
        write_columns(self.output("clusters"), [(self.latin_names() | classes).items()])

    def latin_names(self) -> dict[str, str]:
        """From what the English teachers wrote."""

        def rows(name: str) -> list[list[str]]:
            return [line.split(" ") for line in read_lines(self.cache / f"labelled/en-{name}.tsv")]

        used = {row[0].lower() for source in ("uner", "crossner", "twitter") for row in rows(f"entities-{source}") if row[-1][0] in "BI"}
        return clusters.latin_names({word: name for word, name in rows("clusters")}, used)

    def output(self, name: str) -> Path:
        return self.cache / f"labelled/zh-{name}.tsv"

    def ask(self, name: str, teacher: Teacher, texts: list[str]) -> list[Sentence]:
        return labelled(self.cache / "answers" / name, teacher, texts)

    def treebank_teacher(self, text_format: str) -> Teacher:
        return self.tagger.teacher(self.cache / "stages/zh-treebanks.model", text_format)

    def sources(self) -> Iterator[Source]:
        for name, (limit, tagged) in RAW.items():
            yield self.raw(name, self.sentences(name)[:limit], tagged)
        simplifier = dictionaries.simplifier(self.corpora)
        for name, files in TREEBANKS.items():
            gold = [sentence for file in files for sentence in read_treebank(self.corpora / file, simplifier)]
            texts = ["".join(words(sentence)) for sentence in gold]
            yield Source(name, texts, self.opinions(texts, gold), gold=True)

    def sentences(self, name: str) -> list[str]:
        lines = read_lines(self.corpora / f"zh-raw/{name}.txt.gz")
        return [found.strip() for line in lines for found in SENTENCE.findall(line) if found.strip()] if name == "news" else lines

    def news(self) -> Source:
        """Two sentences in three, which get words and nothing more."""
        sentences = self.sentences("news")
        return self.raw("news", sentences[::3] + sentences[1::3], 0)

    def raw(self, name: str, texts: list[str], tagged: int | None) -> Source:
        ours = self.ask("treebank-segmenter", self.treebank_teacher("text"), texts)
        return Source(name, texts, self.opinions(texts, ours), tagged)

    def opinions(self, texts: list[str], treebank: list[Sentence]) -> list[Opinions]:
        return [Opinions(*each) for each in zip(
            treebank,
            self.ask("spacy-segmenter", teachers.spacy_segmenter, texts),
            self.ask("lac-segmenter", teachers.lac_segmenter(self.lac), texts),
            self.ask("lac-tagger", teachers.lac_tagger(), texts),
            strict=True)]

    def tag(self, source: Source, by_spacy: list[Sentence]) -> list[Sentence]:
        ours = self.ask("treebank-tagger", self.treebank_teacher("words"), [" ".join(words(s)) for s in by_spacy])
        opinions = zip(by_spacy, ours, source.opinions[: source.tagged], strict=True)
        return [tags.with_loanwords(vote_tags(*each, source.gold)) for each in opinions]

    def find_entities(self, texts: list[str], by_spacy: list[Sentence]) -> list[list[str]]:
        """The label of each character."""
        ours = self.ask("entity-tagger", self.entity_teacher, texts)
        return list(map(vote_entities, ours, by_spacy, self.ask("lac-tagger", teachers.lac_tagger(), texts)))

    def label_entities(self) -> None:
        def vote(texts: list[str]) -> list[list[str]]:
            lines = [" ".join(words(sentence)) for sentence in self.ask("spacy-segmenter", teachers.spacy_segmenter, texts)]
            return self.find_entities(texts, self.ask("spacy-tagger", teachers.spacy_tagger("zh_core_web_md"), lines))

        chinese_entities.label(self.corpora, self.cache / "labelled", self.sentences, vote)

    def write_tags(self, name: str, sentences: list[Sentence]) -> None:
        write_columns(self.output(f"tags-{name}"), ([(token.word, token.tag) for token in s] for s in sentences))

    def entity_teacher(self, texts: list[str]) -> list[Sentence]:
        """Our own model of the gold entities, which reads the treebank teacher's words and tags."""
        model = self.cache / "stages/zh-gold-entities.model"
        if not model.exists():
            self.train_entity_teacher(model)
        table = format_columns(map(character_rows, self.treebank_teacher("text")(texts)))
        return self.tagger.teacher(model, "columns")([table])

    def train_entity_teacher(self, model: Path) -> None:
        gold = list(map(chinese_entities.spelt, chinese_entities.read_gold(self.corpora, "train")))
        analysed = self.treebank_teacher("text")(["".join(character for character, _ in rows) for rows in gold])
        table = [[[*row, label] for row, (_, label) in zip(character_rows(analysis), rows, strict=True)]
                 for analysis, rows in zip(analysed, gold, strict=True)]
        template = Path(__file__).with_name("entities.template")
        self.tagger.run(["train", "--quiet", "--format", "columns", "--template", str(template), "--lexicon", str(self.gse),
                         "--iterations", "40", "--output", str(model)], [format_columns(table)])


def read_treebank(path: Path, simplifier: dict[int, str]) -> list[Sentence]:
    text = read_text(path).replace(" ", "").translate(simplifier)
    if path.suffix == ".conllu":
        return [[Token(row[1], row[3]) for row in rows] for rows in parse_rows(text)]
    return [[Token(*line.split("\t")) for line in block.split("\n")] for block in text.strip().split("\n\n")]


def vote_tags(by_spacy: Sentence, ours: Sentence, opinions: Opinions, gold: bool) -> Sentence:
    by_lac = tags_by_span(opinions.lac_tagger)
    by_gold = tags_by_span(opinions.treebank) if gold else {}
    return [Token(token.word, tags.vote(token.word, token.tag, by_gold.get(span, our.tag), by_lac.get(span), span in by_gold))
            for token, our, span in zip(by_spacy, ours, spans(words(by_spacy)), strict=True)]


def tags_by_span(sentence: Sentence) -> dict[tuple[int, int], str]:
    return {span: token.tag for span, token in zip(spans(words(sentence)), sentence, strict=True)}


def vote_entities(ours: Sentence, by_spacy: Sentence, by_lac: Sentence) -> list[str]:
    characters = "".join(words(by_spacy))
    found = [entities.from_labels([token.tag for token in ours]), entities.by_character(by_spacy), entities.by_character(by_lac)]
    return entities.vote([entities.without_punctuation(each, characters) for each in found], len(characters))


def character_rows(sentence: Sentence) -> list[list[str]]:
    """The columns that entities.template reads."""
    around = ["<", *words(sentence), ">"]
    rows = []
    for i, (word, tag, _) in enumerate(sentence):
        places = "S" if len(word) == 1 else "B" + "M" * (len(word) - 2) + "E"
        rows += [[character, word, tag, place, around[i], around[i + 2]] for character, place in zip(word, places, strict=True)]
    return rows
