"""Writes the sample files beside it, with pyarrow."""

import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

TABLE = pa.table(
    {
        "id": [1, 2, 3],
        "key": ["p", "q", "r"],
        "meta": [{"lang": "en"}, {"lang": "fr"}, None],
        "tags": [["a", "b"], [], None],
        "text": ["rain", "été", "moon"],
    },
    metadata={"pandas": json.dumps({"index_columns": ["key"]})},
)

folder = Path(__file__).parent
pq.write_table(TABLE, folder / "rows.parquet", row_group_size=2, write_page_checksum=True)
for name, start in ("stream.arrow", pa.ipc.new_stream), ("file.arrow", pa.ipc.new_file):
    with start(folder / name, TABLE.schema) as writer:
        writer.write_table(TABLE, max_chunksize=2)
