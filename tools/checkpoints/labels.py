"""Records the labels that transformers gives some sentences, for the tests of importing.

    python labels.py SENTENCES NAME > RECORD

SENTENCES has one on each line, with spaces between its words. RECORD gets each
as word/LABEL, where a word's label is that of its first piece.
"""

import sys
from pathlib import Path

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer


def main(sentences_file: str, name: str) -> None:
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForTokenClassification.from_pretrained(name).eval()
    for line in Path(sentences_file).read_text(encoding="utf-8").splitlines():
        words = line.split()
        pieces = tokenizer(words, is_split_into_words=True, return_tensors="pt")
        with torch.inference_mode():
            best = model(**pieces).logits[0].argmax(-1).tolist()
        owners = pieces.word_ids()
        labels = [model.config.id2label[best[owners.index(i)]] if i in owners else "_" for i in range(len(words))]
        print(" ".join(f"{word}/{label}" for word, label in zip(words, labels)))


if __name__ == "__main__":
    main(*sys.argv[1:])
