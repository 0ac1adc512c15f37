"""Export a sentence-transformers model to int8 ONNX, and check it against the original."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from tokenizers import Tokenizer

from covey.compute.arrays import Array, unit_rows
from covey.encoders.onnx_encoder import OnnxEncoder, open_session
from covey.encoders.original import Original, first_line, quiet
from covey.encoders.quantise import quantise

# Cosines are taken after subtracting the mean, as clustering does. Raw ones flatter models whose
# vectors all point the same way.
MIN_MEAN_COSINE = 0.97
MIN_COSINE = 0.93
_SENTENCES = [
    "My parcel has not arrived and the tracking page shows nothing.",
    "Central bank holds rates as inflation eases to 2.4%",
    "How do I sort a dict by value in Python 3?",
    "effects of insulin on glucose uptake in rat muscle",
    "REFUND NOT RECEIVED!!! order #48213",
    "The goalkeeper saved two penalties in the cup final.",
    "A slow, beautifully shot film about two sisters.",
    "Mein Passwort funktioniert seit gestern nicht mehr.",
    "¿Dónde está la estación de tren más cercana?",
    "新款手机今天正式发布",
    "Telescope finds water vapour around a distant planet",
    "Whisk the eggs, fold in the flour and bake for twenty minutes.",
    "thanks",
]
_CHECKS = [*_SENTENCES, " ".join(_SENTENCES[:6]), " ".join(_SENTENCES[::-1] * 6)]
# Sets the int8 scales. The check uses other texts, so that it means something.
_CALIBRATION = [
    "Why was my card declined at the shop?",
    "Storm closes schools across the north; 40,000 homes without power",
    "TypeError: 'NoneType' object is not subscriptable (line 12) in main.py",
    "a randomised trial of two vaccines in older adults",
    "WORST SERVICE EVER... never again :(",
    "Shares rose 3.5 pct to 41.25 dlrs after the company's Q2 profit beat forecasts.",
    "She told him that they would leave before dawn, but nobody believed her.",
    "Je voudrais changer mon adresse de livraison, s'il vous plaît.",
    "Где можно купить билеты на концерт?",
    "明日の天気は晴れのち雨でしょう",
    "ok",
]


def export(original: Original, folder: Path) -> str | None:
    """Write the export into an empty folder. Return why it is not faithful, if it is not."""
    model, profile = original.model, original.profile
    try:
        with quiet():
            tokenizer = _write_tokenizer(model, folder / "tokenizer.json")
            texts = [*_CALIBRATION, " ".join(_CALIBRATION * 4)]
            texts = [profile.default_prompt + text for text in texts]
            ids = [np.array([tokenizer.encode(text).ids], np.int64) for text in texts]
            _write_model(model, ids, folder / "model.onnx")
            exported = {
                prompt: OnnxEncoder(folder, prompt, folder.name).compute(_CHECKS)
                for prompt in profile.probes
            }
    except OSError, MemoryError:
        raise  # says nothing about the model, so it must not be remembered
    except Exception as error:
        return f"it cannot be exported ({first_line(error)})."
    for prompt, vectors in exported.items():
        expected = model.encode(_CHECKS, prompt=prompt, show_progress_bar=False)
        mean = expected.mean(axis=0)
        cosines = np.sum(unit_rows(vectors - mean) * unit_rows(expected - mean), axis=1)
        if not (cosines.mean() >= MIN_MEAN_COSINE and cosines.min() >= MIN_COSINE):
            return (
                f"its int8 export has a mean cosine of {cosines.mean():.3f} to the original "
                f"(lowest {cosines.min():.3f})."
            )
    return None


class _Unpadded(torch.nn.Module):
    """The whole model, pooling included, for a batch in which every token is real."""

    def __init__(self, original: Any) -> None:
        super().__init__()
        self.original = original

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        transformer, *heads = self.original
        features = transformer({"input_ids": ids, "modality": "text"})
        features["attention_mask"] = torch.ones_like(ids)
        for head in heads:
            features = head(features)
        return features["sentence_embedding"]


def _write_tokenizer(original: Any, path: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_str(original.tokenizer.backend_tokenizer.to_str())
    tokenizer.no_padding()
    tokenizer.enable_truncation(original.max_seq_length)
    path.write_text(tokenizer.to_str(), encoding="utf-8")
    return tokenizer


def _write_model(original: Any, calibration: list[Array], path: Path) -> None:
    def calibrate(model: bytes, names: list[str]) -> Iterator[list[Array]]:
        session = open_session(model)
        return (session.run(names, {"ids": ids}) for ids in calibration)

    original[0].auto_model.set_attn_implementation("eager")
    program: Any = torch.onnx.export(
        _Unpadded(original).eval(),
        (torch.full((3, 7), 5),),
        input_names=["ids"],
        dynamic_shapes=({0: "texts", 1: "tokens"},),
        opset_version=20,
        verbose=False,
    )
    model = program.model_proto
    quantise(model, calibrate)
    # In a file of their own the weights are mapped, and only the rows of words that occur are read.
    onnx.save(model, path, save_as_external_data=True, location="weights.bin")
