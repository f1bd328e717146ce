"""Label text with a checkpoint in ONNX Runtime's int8, on one thread.

    onnx_encoder.py NAME MODEL export
    onnx_encoder.py NAME MODEL load
    onnx_encoder.py NAME MODEL singly|bulk TEXT WORDS TIMED

The last form is that of bench/workers/splitter.
"""

import itertools
import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from onnxruntime import InferenceSession, SessionOptions
from tokenizers import Tokenizer

BATCH = 16


def export(name: str, path: str) -> None:
    """Write the model, and beside it its tokenizer and labels."""
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    model = AutoModelForTokenClassification.from_pretrained(name)
    with tempfile.TemporaryDirectory() as folder:
        torch.onnx.export(
            torch.nn.Sequential(model),  # or the exporter passes the model every default by position
            (torch.full((2, 9), 5),),
            f"{folder}/float.onnx",
            input_names=["pieces"],
            dynamic_axes={"pieces": {0: "batch", 1: "length"}},
            dynamo=False,
        )
        # With the full range its sums overflow on AVX2, and it finds no entity.
        quantize_dynamic(f"{folder}/float.onnx", path, per_channel=True, reduce_range=True)
    AutoTokenizer.from_pretrained(name).backend_tokenizer.save(path + ".tokenizer")
    Path(path + ".labels").write_text("\n".join(label for _, label in sorted(model.config.id2label.items())))


class Labeller:
    def __init__(self, path: str) -> None:
        options = SessionOptions()
        options.intra_op_num_threads = 1
        start = time.perf_counter()
        self.session = InferenceSession(path, options)
        self.load_seconds = time.perf_counter() - start
        self.tokenizer = Tokenizer.from_file(path + ".tokenizer")
        self.labels = Path(path + ".labels").read_text().splitlines()

    def label(self, path: str, batch_size: int) -> list[str]:
        """Label each word by its first piece. A batch has one length, so it needs no padding or mask."""
        lines = Path(path).read_text(encoding="utf-8").splitlines()
        encodings = sorted((self.tokenizer.encode(line) for line in lines), key=len)
        labels = []
        for _, alike in itertools.groupby(encodings, len):
            for batch in itertools.batched(alike, batch_size):
                scores = self.session.run(None, {"pieces": np.array([encoding.ids for encoding in batch])})[0]
                for encoding, best in zip(batch, scores.argmax(-1).tolist()):
                    words = encoding.word_ids
                    labels += [self.labels[best[i]] for i in range(1, len(words) - 1) if words[i] != words[i - 1]]
        return labels


def measure(path: str, mode: str, files: list[str]) -> float:
    labeller = Labeller(path)
    if mode == "load":
        return labeller.load_seconds
    text, words, timed = files
    batch_size = BATCH if mode == "bulk" else 1
    Path(words).write_text("\n".join(labeller.label(text, batch_size)))
    start = time.perf_counter()
    labeller.label(timed, batch_size)
    return time.perf_counter() - start


if __name__ == "__main__":
    name, path, mode, *files = sys.argv[1:]
    if mode == "export":
        export(name, path)
    else:
        print(json.dumps({"seconds": measure(path, mode, files)}))
