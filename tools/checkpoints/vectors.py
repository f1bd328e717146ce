"""Record what transformers computes, for the encoder's tests on real checkpoints.

    python tools/checkpoints/vectors.py > models/encoder/testdata/recorded.jsonl

It needs torch and transformers, and leaves the checkpoints in the hub's cache.
"""

import json

import torch
from transformers import AutoModel, AutoTokenizer

ENGLISH = "Marie Curie left Warsaw for the Sorbonne in 1891."
CHINESE = "居里夫人在巴黎大学教书。"
CHECKPOINTS = {
    "google-bert/bert-base-chinese": CHINESE,
    "google-bert/bert-base-cased": ENGLISH,
    "FacebookAI/roberta-base": " " + ENGLISH,
    "FacebookAI/xlm-roberta-base": CHINESE + " Marie Curie",
    "distilbert/distilbert-base-uncased": ENGLISH,
    "sentence-transformers/all-MiniLM-L6-v2": ENGLISH,
    "dslim/bert-base-NER": ENGLISH,
}
STRIDE = 251  # a prime, so that the sample meets other dimensions in each piece


def record(name: str, text: str) -> dict[str, object]:
    """Sample the mean of the middle layer and the last."""
    pieces = AutoTokenizer.from_pretrained(name)(text)["input_ids"]
    model = AutoModel.from_pretrained(name)
    with torch.inference_mode():
        states = model(torch.tensor([pieces]), output_hidden_states=True).hidden_states
    depth = len(states) - 1
    layers = [depth // 2, depth]
    vectors = torch.stack([states[layer][0, 1:-1] for layer in layers]).mean(0)
    return {
        "name": name,
        "layers": layers,
        "start": pieces[0],
        "end": pieces[-1],
        "pieces": pieces[1:-1],
        "stride": STRIDE,
        "sample": [round(value, 5) for value in vectors.flatten()[::STRIDE].tolist()],
    }


if __name__ == "__main__":
    for name, text in CHECKPOINTS.items():
        print(json.dumps(record(name, text)))
