"""Fails if an installed wheel or its command takes a library that manylinux does not promise.

Usage: check_wheel.py TOKENIZER DATASET
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

OURS = re.compile(r"/lib(absl|hwy|icu|isal|protobuf|re2|sentencepiece|simdjson|xxhash|zstd)")

tokenizer, dataset = sys.argv[1:]
folder = tempfile.mkdtemp()
command = str(Path(sys.executable).with_name("textmill"))
train = f"tm.train({dataset!r}, {folder!r} + '/a.model', text='body', model_type='char')"
for job in (
    [sys.executable, "-c", f"import textmill as tm; tm.Tokenizer.load({tokenizer!r}); {train}"],
    [command, "train", dataset, "--text=body", "--model-type=char", f"--out={folder}/b.model"],
):
    # The dynamic loader then names each library that it starts.
    run = subprocess.run(
        job, env={**os.environ, "LD_DEBUG": "libs"}, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr[-2000:]
    loaded = [path for path in re.findall(r"calling init: (.+)", run.stderr) if OURS.search(path)]
    assert {"icu", "re2", "sentencepiece"} <= {OURS.search(path)[1] for path in loaded}, loaded
    outside = [path for path in loaded if not Path(path).resolve().is_relative_to(sys.prefix)]
    assert not outside, outside
