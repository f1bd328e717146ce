"""Trains low-rank adapters and a head over a pretrained encoder, and writes them as package large holds them."""

import argparse
import json
import random
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import torch
from safetensors.torch import save_file
from transformers import AutoModel, AutoTokenizer

from columns import Rows, read_columns
from tokens import UNKNOWN

LABELS = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC", "B-ORG", "I-ORG"]
LAYERS = 10  # the last two serve the task of pretraining
FIRST_ADAPTED = 3  # no gradient goes below it, which saves a sixth of the time
RANK = 16
RATE = 1e-3
WARM_UP = 0.05
BATCH_PIECES = 320
MAX_PIECES = 200
IGNORED = -100

Example = tuple[list[int], list[int]]  # the pieces, and the label of each


class Adapted(torch.nn.Module):  # type: ignore[misc,unused-ignore]
    """A frozen layer, whose weights are changed by the product of two thin matrices."""

    def __init__(self, frozen: torch.nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen
        self.lora_A = torch.nn.Linear(frozen.in_features, RANK, bias=False)
        self.lora_B = torch.nn.Linear(RANK, frozen.out_features, bias=False)
        torch.nn.init.zeros_(self.lora_B.weight)

    def forward(self, signal: torch.Tensor) -> torch.Tensor:
        return self.frozen(signal) + self.lora_B(self.lora_A(signal))


def adapted_encoder(folder: Path) -> torch.nn.Module:
    encoder = AutoModel.from_pretrained(folder, num_hidden_layers=LAYERS, add_pooling_layer=False)
    encoder.requires_grad_(False)
    for layer in encoder.encoder.layer[FIRST_ADAPTED:]:
        for name, module in list(layer.named_modules()):
            if isinstance(module, torch.nn.Linear):
                layer.set_submodule(name, Adapted(module))
    encoder.classifier = torch.nn.Linear(encoder.config.hidden_size, len(LABELS))
    return encoder.eval()  # Dropout costs time, and two passes need none.


def examples(folder: Path, sentences: list[Rows]) -> list[Example]:
    """Each word is read apart, and its first piece has its label, as the product reads an imported model."""
    is_bert = json.loads((folder / "config.json").read_bytes())["model_type"] == "bert"
    options = {"do_lower_case": True} if is_bert else {"add_prefix_space": True}
    tokenizer = AutoTokenizer.from_pretrained(folder, **options)
    cut = tokenizer([[word for word, _ in rows] for rows in sentences], is_split_into_words=True, truncation=True,
                    max_length=MAX_PIECES)
    found = []
    for i, rows in enumerate(sentences):
        words = cut.word_ids(i)
        labels = [UNKNOWN if word in (None, before) else rows[word][1] for before, word in zip([None, *words], words)]
        found.append((cut["input_ids"][i], [IGNORED if label == UNKNOWN else LABELS.index(label) for label in labels]))
    return found


def batches(taught: list[Example], chance: random.Random) -> list[list[Example]]:
    """Sentences of like length go together, so that little is padding."""

    def fill() -> Iterator[list[Example]]:
        batch: list[Example] = []
        for example in sorted(chance.sample(taught, len(taught)), key=lambda example: len(example[0])):
            if len(example[0]) * (len(batch) + 1) > BATCH_PIECES:
                yield batch
                batch = []
            batch.append(example)
        yield batch

    filled = list(fill())
    return chance.sample(filled, len(filled))


def loss_of(encoder: torch.nn.Module, batch: list[Example]) -> torch.Tensor:
    def padded(column: int, padding: int) -> torch.Tensor:
        return torch.nn.utils.rnn.pad_sequence([torch.tensor(each[column]) for each in batch], True, padding)

    padding = encoder.config.pad_token_id
    pieces = padded(0, padding)
    scores = encoder.classifier(encoder(pieces, attention_mask=pieces != padding).last_hidden_state)
    total = torch.nn.functional.cross_entropy(scores.transpose(1, 2), padded(1, IGNORED), ignore_index=IGNORED, reduction="sum")
    return total / BATCH_PIECES


def train(encoder: torch.nn.Module, steps: list[list[Example]]) -> None:
    learnt = [weights for weights in encoder.parameters() if weights.requires_grad]
    optimiser = torch.optim.AdamW(learnt, lr=RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / len(steps) / WARM_UP, (1 - step / len(steps)) / (1 - WARM_UP)))
    losses = []
    for step, batch in enumerate(steps, 1):
        loss = loss_of(encoder, batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(learnt, 1)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        losses.append(loss.item())
        if step % 50 == 0:
            print(f"step {step} of {len(steps)}: loss {sum(losses[-50:]) / 50:.4f}, {time.process_time():.0f} s", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base", type=Path, help="the folder of the pretrained checkpoint")
    parser.add_argument("output", type=Path)
    parser.add_argument("passes", type=Path, nargs="+", help="a file of words and labels for each pass")
    args = parser.parse_args()
    torch.manual_seed(0)
    chance = random.Random(0)
    encoder = adapted_encoder(args.base)
    train(encoder, [batch for path in args.passes for batch in batches(examples(args.base, read_columns(path)), chance)])
    learnt = {name: weights.detach().half() for name, weights in encoder.named_parameters() if weights.requires_grad}
    save_file(learnt, args.output, {"labels": " ".join(LABELS)})


if __name__ == "__main__":
    main()
