"""Fine-tune a sentence encoder's layers, so that it puts given pairs of texts close together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from covey.compute.arrays import Array
from covey.messages import progress

_MOST_TOKENS = 64
_MASKED = 0.15  # of the tokens, so that no single word can tie a pair together
_TEMPERATURE = 0.07
_LEARNING_RATE = 1e-4
_WARM_UP = 0.1  # of the steps
_PIECE = 32  # texts of about one length, which are padded and run together


def layers_of(model: Any) -> Any:
    """Return the part of a `SentenceTransformer` that is tuned. The word vectors stay."""
    return model[0].auto_model.encoder


@dataclass(frozen=True)
class Pairs:
    """A batch. Each text of the first half is paired with the one at its place in the second."""

    texts: list[str]
    groups: Array


def tune(model: Any, batches: Sequence[Pairs], seed: int) -> list[float]:
    """Train in place, and return each step's loss.

    Each text must pick out its partner among the batch's texts of other groups. With its own
    group among the wrong answers, training would tear a large subject apart.
    """
    model.requires_grad_(False)
    model[0].auto_model.set_attn_implementation("eager")  # the fused kind doubles a step's time
    optimiser = torch.optim.AdamW(layers_of(model).requires_grad_().parameters(), _LEARNING_RATE)
    steps, random, losses = len(batches), np.random.default_rng(seed), []
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / _WARM_UP, (steps - step) / (1 - _WARM_UP)) / steps
    )
    for batch in batches:
        with torch.autocast("cpu", enabled=_has_bfloat16()):
            vectors = _vectors(model, _masked_tokens(model.tokenizer, batch.texts, random))
        places = torch.arange(len(vectors), device=model.device)
        partners = places.roll(len(places) // 2)
        left_out = torch.as_tensor(np.equal.outer(batch.groups, batch.groups), device=model.device)
        left_out[places, partners] = False
        logits = (vectors @ vectors.T / _TEMPERATURE).masked_fill(left_out, -torch.inf)
        loss = torch.nn.functional.cross_entropy(logits, partners)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        progress.advance(len(losses) / steps)
    return losses


def _has_bfloat16() -> bool:
    """Say whether the processor has 16-bit products, which halve the time of training."""
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _masked_tokens(tokenizer: Any, texts: list[str], random: np.random.Generator) -> list[Array]:
    encoded = tokenizer(texts, truncation=True, max_length=_MOST_TOKENS)["input_ids"]
    tokens = list(map(np.array, encoded))
    for ids in tokens:
        ids[1:-1][random.random(len(ids) - 2) < _MASKED] = tokenizer.mask_token_id
    return tokens


def _vectors(model: Any, tokens: list[Array]) -> Any:
    """Return unit vectors. Padding a whole batch to its longest text would triple the work."""
    order, pieces = np.argsort(list(map(len, tokens)), kind="stable"), []
    for places in np.array_split(order, -(-len(order) // _PIECE)):
        padded = model.tokenizer.pad(
            {"input_ids": [tokens[place].tolist() for place in places]}, return_tensors="pt"
        )
        features = {**padded.to(model.device), "modality": "text"}
        pieces.append(model(features)["sentence_embedding"])
    return torch.nn.functional.normalize(torch.cat(pieces).float()[np.argsort(order)])
