"""Results that a reference library has given before, so that it need not spend minutes on them.

confirmed.txt has a digest of each: of the library's version, the model, the input and the result.
If any of those changes, the digest is not there, and the library is asked again.
"""

import hashlib
import os
from pathlib import Path

FILE = Path(__file__).with_name("confirmed.txt")
DIGESTS = set(FILE.read_text(encoding="ascii").split())


def digest_of(*parts):
    whole = hashlib.sha256()
    for part in parts:
        whole.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return whole.hexdigest()[:32]


def confirm(check, reference, inputs, batches):
    """Calls `check`, which holds `batches` against the library, unless these passed it before."""
    fields = ("row_splits", "input_ids", "offset_mapping", "word_ids")
    arrays = [batch[field] for batch in batches for field in fields if field in batch]
    digest = digest_of(reference, "".join(inputs), str(list(map(len, inputs))), *arrays)
    if digest in DIGESTS:
        return
    check()
    if os.environ.get("TEXTMILL_CONFIRM"):
        with FILE.open("a", encoding="ascii") as file:
            file.write(digest + "\n")
