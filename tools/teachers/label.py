"""Labels raw text for the built-in models. tools/buildmodels runs this; docs/reference/models.md describes it."""

import argparse
import gc
from pathlib import Path

import chinese
import english
import english_entities
from teachers import Command


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["zh", "en", "zh-entities", "en-entities"])
    parser.add_argument("--corpora", type=Path, required=True, help="the folder of open corpora")
    parser.add_argument("--cache", type=Path, required=True, help="where answers/ and labelled/ are written")
    parser.add_argument("--tagger", type=Path, required=True, help="the program")
    parser.add_argument("--lac", type=Path, required=True, help="the folder of LAC's segmenter")
    parser.add_argument("--gse", type=Path, required=True, help="gse's Simplified dictionary")
    args = parser.parse_args()
    gc.disable()  # It would walk millions of tokens again and again, and they hold no cycles.
    in_chinese = chinese.Labeller(args.corpora, args.cache, Command(args.tagger), args.lac, args.gse)
    match args.job:
        case "zh":
            in_chinese.label()
        case "zh-entities":
            in_chinese.label_entities()
        case "en":
            english.label(args.corpora, args.cache, Command(args.tagger))
        case "en-entities":
            english_entities.label(args.corpora, args.cache / "labelled")


if __name__ == "__main__":
    main()
