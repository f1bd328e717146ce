"""What the installed package answers."""

import contextlib
import io
import itertools
import os
import random
import re
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import seqtag
from seqtag import Entity, Tagger, Token

REPOSITORY = Path(__file__).parents[3]
PIECES = ["北京", "张伟", "Anna", "Nova Pad", *'去。a1😀é\\"\ude00\ud83d\0\ufeff\ufffd\u200b\x1f \n\r\t\xa0\u3000\u2028\x85']


def odd_texts(count: int) -> list[str]:
    chooser = random.Random(1)
    return ["".join(chooser.choices(PIECES, k=chooser.randrange(6))) for _ in range(count)]


class Answers(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def file(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    def test_offsets_count_characters(self) -> None:
        text = "😀\ud83d\r\n张伟在北京。"
        self.assertEqual(seqtag.entities(text), [Entity("张伟", 4, 6, "PER"), Entity("北京", 7, 9, "LOC")])
        self.assertEqual(seqtag.tag(text)[-2], Token("北京", 7, 9, "PROPN"))
        self.assertEqual(seqtag.words(text), ["😀", "\ud83d", "张伟", "在", "北京", "。"])

    def test_options(self) -> None:
        self.assertIn("服务", seqtag.words("服务器", search=True))
        self.assertEqual(seqtag.tag("dogs", stage="xpos")[0].label, "NNS")
        found = seqtag.entities("Anna paid $35 for SO-1", types=["MONEY"], patterns={"ORDER": r"SO-\d+"})
        self.assertEqual([(e.text, e.type) for e in found], [("$35", "MONEY"), ("SO-1", "ORDER")])
        self.assertEqual(seqtag.mask("Write to\na@example.com"), "Write to\n[EMAIL]")
        self.assertEqual([k.text for k in seqtag.keywords("Machine translation is hard.", top=1)], ["Machine translation"])
        tags, none = seqtag.tag("Book flights", marginals=True), seqtag.entities("It rains.", marginals=True)
        for probability in tags.probability, tags[0].probability, none.probability:
            self.assertTrue(probability and 0 < probability < 1)

    def test_pipe_answers_as_single_calls_do(self) -> None:
        texts = odd_texts(150)
        for task in "words", "segment", "tag", "entities", "mask", "keywords":
            pipe: Any = seqtag.pipe
            self.assertEqual(list(pipe(iter(texts), task, batch_size=7)), [getattr(seqtag, task)(text) for text in texts])

    def test_words_are_those_of_segment(self) -> None:
        with Tagger(dictionaries=self.file("words.txt", "Nova Pad\n")) as tagger:
            self.assertEqual(tagger.words("a Nova Pad"), ["a", "Nova Pad"])
            for text in odd_texts(300):
                self.assertEqual(tagger.words(text), [token.text for token in tagger.segment(text)], ascii(text))

    def test_pipe_streams(self) -> None:
        numbers = itertools.count()
        answers = seqtag.pipe((f"Room {n} " * 100 for n in numbers), "tag", batch_size=200)  # far more than a pipe holds
        for n, tokens in enumerate(itertools.islice(answers, 250)):
            self.assertEqual([tokens[1].text], seqtag.words(str(n)))
        self.assertEqual(next(numbers), 400)

    def test_a_bad_text_loses_no_answer_before_it(self) -> None:
        texts: list[Any] = ["a", "b", None, "c"]
        rest = iter(texts)
        answers = seqtag.pipe(rest)
        self.assertEqual([next(answers), next(answers)], [["a"], ["b"]])
        self.assertRaisesRegex(TypeError, "NoneType", next, answers)
        self.assertEqual(list(seqtag.pipe(rest)), [["c"]])
        self.assertRaisesRegex(ValueError, "64 MiB", seqtag.tag, "a" * (64 << 20))

    def test_errors_name_their_cause(self) -> None:
        self.assertRaises(FileNotFoundError, Tagger, self.folder / "missing.model")
        self.assertRaisesRegex(seqtag.Error, "not a model", Tagger(self.file("text.model", "text")).words, "a " * 100_000)
        self.assertRaisesRegex(seqtag.Error, '^the model has no stage called "none"', seqtag.tag, "a", stage="none")
        self.assertRaisesRegex(TypeError, "in a list", seqtag.pipe, "text")
        self.assertRaisesRegex(TypeError, "output", seqtag.pipe, [], "tag", output="file")
        with self.assertWarnsRegex(UserWarning, "words.txt:1"):
            Tagger(dictionaries=[self.file("words.txt", "Nova Pad 3\n")]).words("a")

    def test_train(self) -> None:
        model = self.folder / "-新.model"
        tagger = seqtag.train([{"text": "😀 Buy a Nova Pad now.", "label": [[8, 16, "PRODUCT"]]}], model, init="en")
        self.assertEqual(tagger.entities("Buy a Nova Pad now."), [Entity("Nova Pad", 6, 14, "PRODUCT")])
        with self.assertRaisesRegex(seqtag.Error, "^records.jsonl:1: "):
            seqtag.train([{"text": "a", "label": [[0, 9, "X"]]}], model)
        self.assertRaises(ValueError, seqtag.train, [], model)
        tagger = seqtag.train(REPOSITORY / "testdata/en.conllu", model, iterations=5, folds=2, l2=[0.1, 1])
        self.assertEqual(tagger.tag("the door")[0].label, "DET")

    def test_lemmas_and_features(self) -> None:
        rows = ["1 dogs dog NOUN _ Number=Plur _ _ _ _", "2 ran run VERB _ Tense=Past _ _ _ _", "3 . . PUNCT _ _ _ _ _ _"]
        treebank = self.file("small.conllu", "\n".join(rows).replace(" ", "\t"))
        tagger = seqtag.train(treebank, self.folder / "all.model", label="all")
        self.assertEqual(tagger.tag("dogs ran.", stage="all")[1], Token("ran", 5, 8, "VERB", lemma="run", feats="Tense=Past"))

    def test_the_command_is_installed(self) -> None:
        for command in [str(Path(sys.executable).with_name("tagger"))], [sys.executable, "-m", "seqtag"]:
            self.assertEqual(subprocess.check_output([*command, "segment"], input=b"Hi!"), b"Hi !\n")

    def test_the_manual(self) -> None:
        page = (REPOSITORY / "docs/python.md").read_text(encoding="utf-8")
        names: dict[str, Any] = {}
        blocks = re.findall("```python\n(.*?)```", page, re.DOTALL)
        self.assertTrue(blocks)
        for block in blocks:
            with contextlib.redirect_stdout(io.StringIO()) as printed, _working_in(self.folder):
                exec(block, names)  # noqa: S102
            self.assertEqual(printed.getvalue().splitlines(), re.findall("(?m)^# (.*)", block))


@contextlib.contextmanager
def _working_in(folder: Path) -> Iterator[None]:
    before = Path.cwd()
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(before)
