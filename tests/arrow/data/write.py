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

# Two small files that claim gigabytes. The first has them.
huge = pa.table({"text": pa.array(["a" * 1_200_000_000], pa.large_utf8())})
options = {"use_dictionary": False, "write_statistics": False}
pq.write_table(huge, folder / "bombs/bomb.parquet", compression="zstd", **options)
small, sink = pa.table({"text": ["a" * 12345]}), pa.BufferOutputStream()
with pa.ipc.new_file(sink, small.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as out:
    out.write_table(small)
size, claim = ((count).to_bytes(8, "little") for count in (12345, 10**10))
(folder / "bombs/bomb.arrow").write_bytes(sink.getvalue().to_pybytes().replace(size, claim))
