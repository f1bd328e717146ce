"""The votes, on opinions written here. No teacher is needed: python -m unittest discover tools/teachers"""

import tempfile
import unittest
from pathlib import Path

import cache
import entities
import lexicon
import standard
import tags
from entities import Entity
from grammar import Grammar
from lexicon import Entry
from tokens import Token

DICTIONARY = standard.Dictionary(
    words={"博物馆", "参观", "不是", "不喜欢", "洗碗", "一直", "走过", "过来"},
    idioms={"画蛇添足"}, terms={"甲硝唑片"}, free_characters=set("我在不是个的"))


def voted(treebank, spacy, lac_segmenter, lac_tagger=None, text=None):
    splits = [treebank, spacy, lac_segmenter, lac_tagger or lac_segmenter]
    opinions = [[Token(*token.split("/")) for token in split.split()] for split in splits]
    return " ".join(standard.vote(text or treebank.replace(" ", ""), standard.Opinions(*opinions), DICTIONARY))


class Words(unittest.TestCase):
    def test_a_cut_needs_two_teachers(self):
        self.assertEqual(voted("南 开 大学", "南开 大学", "南开大学"), "南开 大学")

    def test_one_teacher_restores_a_dictionary_word_but_not_a_phrase(self):
        self.assertEqual(voted("参观 博物 馆", "参观 博物 馆", "参观 博物馆", "参观 博物 馆"), "参观 博物馆")
        self.assertEqual(voted("不 喜欢", "不 喜欢", "不喜欢"), "不 喜欢")

    def test_a_suffix_and_a_surname_join(self):
        self.assertEqual(voted("洗碗 机", "洗碗 机", "洗碗机"), "洗碗机")
        self.assertEqual(voted("赵 敏", "赵 敏", "赵敏", "赵敏/PER"), "赵敏")

    def test_idioms_and_shattered_terms_are_mended(self):
        self.assertEqual(voted("画 蛇 添足", "画蛇 添足", "画蛇 添足"), "画蛇添足")
        self.assertEqual(voted("甲 硝 唑片", "甲 硝 唑片", "甲 硝 唑片"), "甲硝唑片")

    def test_grammar_outvotes_every_teacher(self):
        for joined, wanted in {"不是": "不 是", "三个": "三 个", "23岁": "23 岁", "一直在": "一直 在", "走过来": "走过来",
                               "这个": "这个", "简·奥斯汀": "简 · 奥斯汀"}.items():
            self.assertEqual(voted(joined, joined, joined), wanted)

    def test_form_outvotes_every_teacher(self):
        for split in ("1998 年", "12 %", "e - mail", "… …"):
            self.assertEqual(voted(split, split, split), split.replace(" ", ""))

    def test_a_space_is_a_cut(self):
        self.assertEqual(voted("上海", "上海", "上海", text="上 海"), "上 海")


class Tags(unittest.TestCase):
    def test_vote(self):
        for wanted, *opinions in [
            ("VERB", "发展", "NN", "VERB", "v"),
            ("_", "发展", "NN", "VERB", None),
            ("VERB", "发展", "NN", "VERB", None, True),
            ("ADP", "在", "P", "VERB", None),
            ("VERB", "在", "P", "VERB", "v"),
            ("NOUN", "馆", "NN", "PART", None),
            ("AUX", "能", "VV", "AUX", "v"),
            ("DET", "这", "DT", "PRON", "r"),
            ("SCONJ", "因为", "P", "ADP", "c"),
            ("INTJ", "嘿嘿", "NR", "PROPN", "nr"),
            ("SYM", "\u2764\ufe0f", "PU", "PUNCT", "w"),
            ("PUNCT", "，", "PU", "PUNCT", "v"),
        ]:
            self.assertEqual(tags.vote(*opinions), wanted, opinions)


class Entities(unittest.TestCase):
    def test_disputed_spans_are_unknown(self):
        person, place = Entity(0, 2, "PER"), Entity(3, 5, "LOC")
        labels = entities.vote([[person, place], [person], [Entity(0, 3, "PER")]], 6)
        self.assertEqual(labels, ["B-PER", "I-PER", "_", "_", "_", "O"])

    def test_punctuation_is_no_edge_of_a_name(self):
        found = [Entity(0, 4, "PER"), Entity(4, 5, "LOC")]
        self.assertEqual(entities.without_punctuation(found, "，安·娜。"), [Entity(1, 4, "PER")])

    def test_only_a_whole_entity_types_a_word(self):
        sentence = [Token("央行", "NOUN"), Token("兰州", "PROPN"), Token("大学", "NOUN")]
        named = entities.as_names(sentence, ["B-ORG", "I-ORG", "B-ORG", "I-ORG", "I-ORG", "I-ORG"])
        self.assertEqual(named, [Token("央行", "PROPN", "B-ORG"), Token("兰州", "PROPN", "_"), Token("大学", "NOUN")])

    def test_a_type_that_may_be_ours_is_unknown(self):
        rows = [("Acme", "B-corporation"), ("Labs", "I-corporation"), ("Rovers", "B-group"), ("Kit", "B-product")]
        self.assertEqual([label for _, label in entities.in_our_types(rows)], ["B-ORG", "I-ORG", "_", "O"])

    def test_a_grammar_marks_the_outermost_name(self):
        grammar = Grammar("en", {name: ["Ax"] for name in ("person", "first", "last", "place", "organisation", "word")})
        grammar.choices |= {"start": ["Ask {party} in {LOC} ."], "legal name": ["{LOC} Ltd"]}
        self.assertEqual(grammar.write(), ("Ask Ax Ltd in Ax .", [Entity(4, 10, "ORG"), Entity(14, 16, "LOC")]))


class Lexicon(unittest.TestCase):
    def test_it_follows_the_labelled_text(self):
        listed = {word: Entry(100, "n") for word in ("很好", "天气", "预报", "预报天气", "罕见")}
        built = lexicon.build(listed, [["天气", "预报", "很", "好", "给力"]] * 5)
        self.assertEqual(set(built), {"天气", "预报", "罕见", "很", "好", "给力"})
        self.assertGreater(built["天气"].frequency, built["罕见"].frequency)


class Cache(unittest.TestCase):
    def test_a_teacher_is_asked_once(self):
        asked = []

        def teacher(texts):
            asked.append(texts)
            return [[Token(text, "n")] for text in texts]

        with tempfile.TemporaryDirectory() as folder:
            answers = [cache.labelled(Path(folder), teacher, texts) for texts in (["山"], ["水"], ["山"])]
        self.assertEqual(asked, [["山"], ["水"]])
        self.assertEqual(answers[2], [[Token("山", "n")]])
