"""Fetching a tokenizer's files from the Hugging Face Hub."""

from typing import Any

from textmill._errors import Error, Status

# In the order in which the library looks for them in a model's folder.
_MODEL_FILES = (
    "tokenizer.json",
    "vocab.txt",
    "tokenizer.model",
    "spiece.model",
    "spm.model",
    "sentencepiece.bpe.model",
)
_SETTINGS_FILES = (
    "added_tokens.json",
    "special_tokens_map.json",
    "tokenizer_config.json",
    "config.json",
)


def fetch_tokenizer(name: str, **hub_options: Any) -> str:
    """Downloads a model's tokenizer files, or finds them in the cache, and returns their folder."""
    try:
        import huggingface_hub
    except ImportError as error:
        raise ImportError("from_pretrained needs: pip install huggingface_hub") from error
    try:
        folder: str = huggingface_hub.snapshot_download(
            name, allow_patterns=[*_MODEL_FILES, *_SETTINGS_FILES], **hub_options
        )
    except (OSError, ValueError) as error:
        raise Error(f'cannot fetch the tokenizer "{name}": {error}', Status.IO_ERROR) from error
    return folder
