"""Tiny sentence-transformers models, in folders or in a stand-in for the hub's cache."""

import string


def save_small_encoder(folder, seed=0, pooling="mean", length=32, **settings):
    """Save a model of random weights that reads a text letter by letter."""
    import torch
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Pooling, Transformer
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = [start + letter for start in ("", "##") for letter in string.ascii_lowercase]
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters]
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        config = BertConfig(vocab_size=len(tokens), num_hidden_layers=1, **sizes)
        BertModel(config).save_pretrained(folder)
    BertTokenizer({token: row for row, token in enumerate(tokens)}).save_pretrained(folder)
    modules = [Transformer(str(folder), max_seq_length=length), Pooling(32, pooling)]
    model = SentenceTransformer(modules=modules, device="cpu", **settings)
    model.save(str(folder), create_model_card=False)
    return str(folder)


def publish(hub_cache, name, revision, **options):
    """Put a small model into the hub's cache, as the newest revision of `name`."""
    repository = hub_cache / f"models--{name.replace('/', '--')}"
    save_small_encoder(snapshot := repository / "snapshots" / revision, **options)
    (repository / "refs").mkdir(exist_ok=True)
    (repository / "refs/main").write_text(revision)
    return snapshot
