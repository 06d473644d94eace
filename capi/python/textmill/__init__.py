"""Turns text datasets into the tensors that NLP models take."""

from textmill import _core, charlm, diacritics, options
from textmill._batch import Batch
from textmill._cleaner import Cleaner
from textmill._dataset import Dataset, Progress, Reader
from textmill._errors import Error, Status
from textmill._evaluate import evaluate, score, score_dataset
from textmill._loader import Epoch, Loader
from textmill._prepare import prepare, stratified_split
from textmill._profile import Profile, profile
from textmill._tokenizer import Decoder, Tokenizer
from textmill._training import train

__version__ = _core.version()

__all__ = [
    "Batch",
    "Cleaner",
    "Dataset",
    "Decoder",
    "Epoch",
    "Error",
    "Loader",
    "Profile",
    "Progress",
    "Reader",
    "Status",
    "Tokenizer",
    "charlm",
    "diacritics",
    "evaluate",
    "options",
    "prepare",
    "profile",
    "score",
    "score_dataset",
    "stratified_split",
    "train",
]
