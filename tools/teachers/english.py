"""English word clusters, from what a teacher makes of Wikipedia."""

from pathlib import Path

import clusters
import teachers
from cache import labelled
from columns import parse_rows, read_lines, write_columns
from teachers import Command

PARAGRAPHS = 16_000  # about 1.4 million words


def label(corpora: Path, cache: Path, tagger: Command) -> None:
    paragraphs = read_lines(corpora / "en-raw/wiki.txt.gz")[:PARAGRAPHS]
    conllu = tagger.run(["segment", "--lang", "en", "--to", "conllu"], paragraphs)
    texts = [" ".join(row[1] for row in rows) for rows in parse_rows(conllu)]
    wikipedia = labelled(cache / "answers/spacy-english", teachers.spacy_tagger("en_core_web_lg"), texts)
    write_columns(cache / "labelled/en-clusters.tsv", [sorted(clusters.english(wikipedia).items())])
