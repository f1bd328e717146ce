"""Records how Hugging Face's tokenizers cut some texts, for the tests of tagger/internal/pieces.

    python pieces.py TEXTS NAME... > RECORD

TEXTS has a JSON string on each line. RECORD gets a JSON line for each checkpoint and
text, with the number of each piece and the bytes at which it starts and ends.
"""

import itertools
import json
import sys
from pathlib import Path

from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError
from tokenizers import Tokenizer
from transformers import AutoTokenizer


def load(name: str) -> Tokenizer:
    """Returns a checkpoint's tokenizer, set to read the spelling of a special token as text."""
    try:
        description = json.loads(Path(hf_hub_download(name, "tokenizer.json")).read_bytes())
    except EntryNotFoundError:
        description = json.loads(AutoTokenizer.from_pretrained(name).backend_tokenizer.to_str())
    # Unigram would still find them among its pieces.
    if isinstance(vocabulary := description["model"]["vocab"], list):
        for token in description["added_tokens"]:
            vocabulary[token["id"]][0] = f" {token['content']}"
    description.update(added_tokens=[], padding=None, truncation=None)
    return Tokenizer.from_str(json.dumps(description))


def record(tokenizer: Tokenizer, text: str) -> list[tuple[int, int, int]]:
    encoding = tokenizer.encode(text, add_special_tokens=False)
    byte = [0, *itertools.accumulate(len(character.encode()) for character in text)]
    return [(number, byte[start], byte[end]) for number, (start, end) in zip(encoding.ids, encoding.offsets)]


def main(texts_file: str, *names: str) -> None:
    texts = [json.loads(line) for line in Path(texts_file).read_bytes().splitlines()]
    for name in names:
        tokenizer = load(name)
        for text in texts:
            print(json.dumps({"checkpoint": name, "text": text, "pieces": record(tokenizer, text)}, separators=(",", ":")))


if __name__ == "__main__":
    main(*sys.argv[1:])
