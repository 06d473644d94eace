"""Preprocessing, splitting, padding and profiling on Ray Data."""

import importlib.util

if importlib.util.find_spec("ray") is None:
    raise ImportError("textmill.ray needs Ray Data: install textmill with its extra, '.[ray]'")

from textmill.ray._collate import Collate
from textmill.ray._preprocessor import Preprocessor
from textmill.ray._profile import profile
from textmill.ray._split import stratified_split

__all__ = ["Collate", "Preprocessor", "profile", "stratified_split"]
