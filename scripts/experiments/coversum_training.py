"""Trains CoverSum's coverage network on every kind of text at once.

It has a loop of its own, for three things that the Trainer lacks: batches of equal words rather than equal rows, new
variants of the data in each epoch, and a teacher.
"""

import io
import random
import subprocess
import sys
import tarfile
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, linear
from torch.overrides import TorchFunctionMode

from hf_extsum import CoverSumConfig, CoverSumModel, ExtractiveProcessor, load_glove
from hf_extsum.data.columns import Row
from hf_extsum.evaluation.protocol import references_of
from hf_extsum.loading import load_model
from hf_extsum.models.batch import IGNORED, Example, collate
from hf_extsum.models.coversum.network import Predictions
from hf_extsum.models.coversum.scoring import Scoring
from hf_extsum.models.coversum.stream import Stream
from hf_extsum.text.batch import encode
from hf_extsum.text.memo import Memo
from hf_extsum.text.source import parse_input
from hf_extsum.text.words import tokenize

from .corpora import RAW_TRAIN, Corpora
from .coversum_data import LONG, WEIGHTS, news_clusters, training_sets

SETTINGS: dict[str, Any] = {
    "hidden_size": 24,
    "sentence_hidden_size": 48,
    "dropout": 0.0,
    "word_dropout": 0.03,
    "judges_sentences": True,
}
_TAUGHT = "terms", "bigrams", "references", "worthless"
_WORTHLESS_WEIGHT = 3.0


@dataclass
class Recipe:
    epochs: int = 8
    batch_tokens: int = 18_000
    rate: float = 3e-3
    matrix_rate: float = 4e-3
    embedding_rate: float = 2e-4
    weight_decay: float = 0.05
    articles: int = 40_000  # of news, in each epoch
    other_share: float = 0.8  # of the rows of every other set but DUC
    duc_copies: int = 2
    news_clusters: int = 400
    teacher_weight: float = 2.0  # beside a row's references
    left_out: Collection[str] = ()
    settings: dict[str, Any] = field(default_factory=lambda: dict(SETTINGS))


SELECTION: dict[str, Any] = {
    "bigram_weight": 1.25,
    "budget_bigram_weight": 8.0,
    "dangling_penalty": 0.15,
    "search_by_yield": True,
    "least_length_share": 0.8,
    "length_floor": 0.4,
    "length_exponent": 0.7,
    "least_reference_words": 40,
    "max_reference_words": 400,
}
# The corpora's own signposts carry no label and so count as sound, which leaves the judge too lenient.
_STRICTNESS = 2.5


def train_coverage(data: Corpora, work: Path) -> CoverSumModel:
    """The shipped coverage network. What is finished in `work` is not done again."""
    train(data, work / "coverage", teacher_folder(work), Recipe())
    model = load_model(str(work / "coverage"), **SELECTION)
    model.network.second_reader.sentence_output.bias.detach()[-1] += _STRICTNESS
    return model


def teacher_folder(work: Path) -> Path:
    """The CoverSum of release 0.2.0, which is twice as wide and knows only news. It comes from git's history."""
    if not (folder := work / "coversum-teacher").exists():
        command = "git", "archive", "b0cb441:hf_extsum/checkpoints/coversum"
        archive = subprocess.run(command, cwd=Path(__file__).parents[2], check=True, stdout=subprocess.PIPE).stdout
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
    return folder


def news(data: Corpora) -> list[Row]:
    return [*data.part("cnndm/sentences"), *data.part(RAW_TRAIN)]


def common_words(data: Corpora, size: int) -> list[str]:
    """Those of GloVe's words that most texts hold, from the commonest down."""
    counts, texts, tokens_of = Counter[str](), Counter[str](), Memo(tokenize).__getitem__
    others = [row for name in LONG for row in data.part(f"long/{name}")]
    for row in [*news(data), *others]:
        [document] = row["documents"]
        for chunk, count in Counter((document if isinstance(document, str) else " ".join(document)).split()).items():
            for token in tokens_of(chunk):
                counts[token] += count
                texts[token] += 1
    known = load_glove(data.glove, words=counts)
    kept = [word for word, _ in texts.most_common() if word in known][: size - 1]
    return sorted(kept, key=counts.__getitem__, reverse=True)


def new_model(words: list[str], glove: Path, settings: dict[str, Any]) -> CoverSumModel:
    processor = ExtractiveProcessor(words)
    model = CoverSumModel(CoverSumConfig().with_settings({**settings, "vocab_size": len(processor.words)}))
    model.set_processor(processor)
    vectors = load_glove(glove, words=set(words))
    model.embeddings.weight.detach()[1:] = torch.from_numpy(np.stack([vectors[word] for word in words]))
    return model


def examples(model: CoverSumModel, rows: Iterable[Row], weight: int, teacher: Scoring | None) -> list[Example]:
    """With a teacher, each also holds its logits. Grams are numbered by their stems, so both models agree on them."""
    made = []
    for row in rows:
        source, references = parse_input(row), references_of(row)
        if source.sentences and (targets := model.targets()(source, references)):
            made.append(model.require_processor().encode(source) | {"labels": np.tile(targets["labels"], weight)})
            added = row.get("worthless", "")
            made[-1]["worthless"] = np.array([len(own.text) > 9 and own.text in added for own in source.sentences])
            if teacher:
                terms, bigrams, *_ = teacher.predict(Stream(encode(teacher.vocabulary, [source])))
                taught = (
                    terms.astype(np.float16),
                    bigrams.astype(np.float16),
                    np.array(row.get("teacher_weight", len(references))),
                )
                made[-1] |= dict(zip(_TAUGHT[:3], taught, strict=True))
    return made


def train(data: Corpora, folder: Path, taught_by: Path, recipe: Recipe) -> CoverSumModel:
    """The model in `folder`, which is trained first if need be."""
    if not (folder / "config.json").exists():
        torch.manual_seed(0)
        random.seed(0)
        model = new_model(common_words(data, CoverSumConfig.vocab_size), data.glove, recipe.settings)
        teacher = load_model(str(taught_by)).scoring()
        articles = examples(model, news(data), 1, teacher)

        def epoch_examples(epoch: int) -> list[Example]:
            made = random.sample(articles, min(recipe.articles, len(articles)))
            for name, rows in training_sets(data, epoch, recipe.duc_copies, recipe.left_out):
                if name != "duc":
                    rows = random.sample(rows, round(recipe.other_share * len(rows)))
                made += examples(model, rows, WEIGHTS.get(name, 2), teacher if name == "duc" else None)
            return made + examples(model, news_clusters(data, recipe.news_clusters, random.Random(epoch)), 1, teacher)

        fit(model, epoch_examples, recipe).save_pretrained(folder)
    return load_model(str(folder))


def fit(model: CoverSumModel, epoch_examples: Callable[[int], list[Example]], recipe: Recipe) -> CoverSumModel:
    optimizers = _optimizers(model, recipe)
    groups = [(group, group["lr"]) for optimizer in optimizers for group in optimizer.param_groups]
    found: list[Predictions] = []
    hook = model.network.register_forward_hook(lambda _, __, output: found.append(output))
    model.train()
    for epoch in range(recipe.epochs):
        batches, total, start = list(_batches(epoch_examples(epoch), recipe.batch_tokens)), 0.0, time.process_time()
        for step, batch in enumerate(batches):
            done = (epoch + (step + 1) / len(batches)) / recipe.epochs
            for group, rate in groups:
                group["lr"] = rate * min(done / 0.02, 1.001 - done)
            tensors = collate([{k: v for k, v in own.items() if k not in _TAUGHT} for own in batch])
            taught = [own for own in batch if "terms" in own]
            with torch.autocast("cpu", torch.bfloat16), _FewShapes():
                loss = model(**tensors, num_items_in_batch=1).loss
            loss = (loss + recipe.teacher_weight * _teacher_loss(found[-1], taught) if taught else loss) / 2
            worthless = torch.from_numpy(np.concatenate([own["worthless"] for own in batch])).float()
            judged = binary_cross_entropy_with_logits(found.pop().sentences[:, -1], worthless, reduction="sum")
            loss = loss + _WORTHLESS_WEIGHT * judged
            (loss / 1_000).backward()
            total += loss.item() / (tensors["labels"] != IGNORED).sum().item()
            torch.nn.utils.clip_grad_norm_(model.network.parameters(), 5.0)
            for optimizer in optimizers:
                optimizer.step()
                optimizer.zero_grad()
        print(
            f"epoch {epoch + 1}: loss {total / len(batches):.4f}, {time.process_time() - start:.0f} s", file=sys.stderr
        )
    hook.remove()
    return model.eval()


class _FewShapes(TorchFunctionMode):
    """Rounds up the rows of each matrix product: a bfloat16 kernel takes longer to compile than to run."""

    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if function is not linear:
            return function(*args, **(kwargs or {}))
        rows = len(args[0])
        spare = -rows % (1 << max(rows.bit_length() - 4, 4))
        return linear(torch.cat([args[0], args[0].new_zeros(spare, args[0].shape[1])]), *args[1:])[:rows]


def _optimizers(model: CoverSumModel, recipe: Recipe) -> list[torch.optim.Optimizer]:
    matrices = [p for p in model.network.parameters() if p.dim() == 2 and min(p.shape) > 3]
    rest = [p for p in model.network.parameters() if p.dim() < 2 or min(p.shape) <= 3]
    groups: list[dict[str, Any]] = [
        {"params": rest},
        {"params": [model.embeddings.weight], "lr": recipe.embedding_rate, "weight_decay": 0},
    ]
    adam = torch.optim.AdamW(groups, recipe.rate, weight_decay=0.01, fused=True)
    return [adam, torch.optim.Muon(matrices, recipe.matrix_rate, recipe.weight_decay, adjust_lr_fn="match_rms_adamw")]


def _batches(examples: list[Example], tokens: int) -> Iterator[list[Example]]:
    """Those with a teacher come first in each."""
    batch, size = list[Example](), 0
    for example in random.sample(examples, len(examples)):
        batch.append(example)
        if (size := size + len(example["input_ids"])) >= tokens:
            yield sorted(batch, key=lambda own: "terms" not in own)
            batch, size = [], 0


def _teacher_loss(predictions: Predictions, taught: list[Example]) -> Tensor:
    """The teacher's chances count as much as the row's references do."""
    loss = torch.zeros(())
    for kind in ("terms", "bigrams"):
        chances = torch.from_numpy(np.concatenate([own[kind] for own in taught])).float().sigmoid()
        weights = torch.from_numpy(np.concatenate([np.full(len(own[kind]), own["references"]) for own in taught]))
        if kind == "terms":  # a second mention is asked about only if there was a first
            weights = weights[:, None] * torch.cat([torch.ones(len(chances), 1), chances[:, :2].cumprod(1)], 1)
        logits = getattr(predictions, kind)[: len(chances)]
        loss = loss + binary_cross_entropy_with_logits(logits, chances, weights.float(), reduction="sum")
    return loss
