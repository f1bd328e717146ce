"""Time one library as it turns each line of a file into a list of words.

Usage: words.py seqtag|jieba|rjieba TEXT FOLDER, where the folder has the package seqtag.
"""

import importlib
import json
import sys
import time
from collections.abc import Iterable
from pathlib import Path


def main() -> None:
    name, path, folder = sys.argv[1:]
    sys.path.insert(0, folder)
    library = importlib.import_module(name)

    def split(lines: list[str]) -> Iterable[list[str]]:
        if name == "seqtag":
            yield from library.pipe(lines)
        else:
            yield from map(library.lcut if name == "jieba" else library.cut, lines)

    lines = Path(path).read_text(encoding="utf-8").split("\n")
    list(split(["先把模型读进来。"]))
    start = time.perf_counter()
    words = sum(map(len, split(lines)))
    print(json.dumps({"seconds": time.perf_counter() - start}))
    print(words, "words", file=sys.stderr)


if __name__ == "__main__":
    main()
