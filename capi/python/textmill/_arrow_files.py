"""Parquet and Arrow IPC files through pyarrow. `_core` imports this when it meets one."""

import json
import os
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from textmill import _unpacked_sizes

_BATCH_BYTES = 1 << 19  # pyarrow's allocator holds on to many times as much.
_FEWEST_BATCH_ROWS = 64
_MOST_BATCH_ROWS = 8192
_LONGEST_END_MARK = 8
_UNPACKED_BYTES = 1 << 30
_UNPACKED_PER_STORED_BYTE = 100
# In the order of textmill_dtype.
_TYPES = [pa.large_utf8(), pa.uint8(), pa.int32(), pa.int64(), pa.float32(), pa.float64()]
_TYPES += [pa.int8(), pa.int16()]


def _batch_rows(row_bytes: int) -> int:
    return min(max(_BATCH_BYTES // max(row_bytes, 1), _FEWEST_BATCH_ROWS), _MOST_BATCH_ROWS)


class _BatchFile:
    """`source` is a file's content, or a descriptor that is open until the constructor ends."""

    def __init__(self, source: bytes | int) -> None:
        self._input = (
            pa.BufferReader(source) if isinstance(source, bytes) else pa.OSFile(f"/dev/fd/{source}")
        )
        self._size: int = self._input.size()
        self._limit = _UNPACKED_BYTES + _UNPACKED_PER_STORED_BYTE * self._size
        self.bytes_read = 0
        self._schema = self._open()
        index = json.loads((self._schema.metadata or {}).get(b"pandas", "{}"))
        self._columns = [
            number
            for number, name in enumerate(self._schema.names)
            if name not in index.get("index_columns", [])
        ]
        self._batches: Iterator[pa.RecordBatch] | None = None

    def schema(self) -> object:
        return pa.schema([self._schema.field(i) for i in self._columns]).__arrow_c_schema__()

    def keep_only(self, numbers: list[int]) -> None:
        self._columns = [self._columns[number] for number in numbers]

    def next(self) -> object | None:
        self._batches = self._batches or self._read()
        batch = next(self._batches, None)
        if batch is None:
            self.bytes_read = self._size
            return None
        capsule: object = batch.__arrow_c_array__()[1]
        return capsule

    def _check_unpacked(self, size: int) -> None:
        if size > self._limit:
            raise ValueError(
                f"a batch of rows unpacks to more than the limit of {self._limit} bytes"
            )

    def _open(self) -> pa.Schema:
        raise NotImplementedError

    def _read(self) -> Iterator[pa.RecordBatch]:
        raise NotImplementedError


class ParquetFile(_BatchFile):
    def _open(self) -> pa.Schema:
        self._file = pq.ParquetFile(
            self._input, buffer_size=1 << 16, pre_buffer=False, page_checksum_verification=True
        )
        return self._file.schema_arrow

    def _read(self) -> Iterator[pa.RecordBatch]:
        metadata, names = self._file.metadata, self._schema.names
        # Names pick columns only where none is repeated or could be taken for a nested one.
        by_name = len(set(names)) == len(names) and not any("." in name for name in names)
        wanted = [names[number] for number in self._columns] if by_name else None
        rows = promised_rows = 0
        size = _FEWEST_BATCH_ROWS
        for number in range(metadata.num_row_groups):
            group = metadata.row_group(number)
            promised_rows += group.num_rows
            self._check_unpacked(group.total_byte_size)
            stored = max(group.total_byte_size // max(group.num_rows, 1), 8 * len(self._columns))
            most_rows = self._most_rows(group)
            size = min(size, _batch_rows(stored), most_rows)
            for batch in self._file.iter_batches(size, [number], wanted, use_threads=False):
                batch.validate()
                rows += batch.num_rows
                # A dictionary can make rows far larger than they are stored.
                unpacked = batch.get_total_buffer_size() // batch.num_rows
                size = min(_batch_rows(max(stored, unpacked)), most_rows)
                self._file.reader.set_batch_size(size)
                self.bytes_read = self._size * rows // max(metadata.num_rows, rows, 1)
                yield batch if by_name else batch.select(self._columns)
            if rows != promised_rows:
                raise ValueError("a row group lacks rows")

    def _most_rows(self, group: pq.RowGroupMetaData) -> int:
        """How many fit the limit even if each repeats the whole of the largest dictionary."""
        if group.total_byte_size * min(group.num_rows, _MOST_BATCH_ROWS) <= self._limit:
            return _MOST_BATCH_ROWS
        largest = _unpacked_sizes.of_largest_dictionary(self._input, group)
        return max(self._limit // max(largest, 1), 1)


class IpcFile(_BatchFile):
    def _open(self) -> pa.Schema:
        self._is_file = self._input.read(6) == b"ARROW1"
        self._input.seek(0)
        if self._is_file:
            self._check_unpacked(_unpacked_sizes.of_largest_file_batch(self._input))
        opener = pa.ipc.open_file if self._is_file else pa.ipc.open_stream
        self._reader = opener(self._input, options=pa.ipc.IpcReadOptions(use_threads=False))
        return self._reader.schema

    def _read(self) -> Iterator[pa.RecordBatch]:
        for whole in self._read_file() if self._is_file else self._read_stream():
            batch = whole.select(self._columns)
            batch.validate(full=True)
            yield batch

    def _read_file(self) -> Iterator[pa.RecordBatch]:
        count = self._reader.num_record_batches
        for number in range(count):
            self.bytes_read = self._size * (number + 1) // count
            yield self._reader.get_batch(number)

    def _read_stream(self) -> Iterator[pa.RecordBatch]:
        self.bytes_read = self._input.tell()
        while True:
            self._check_unpacked(_unpacked_sizes.of_stream_batch(self._input, self.bytes_read))
            self._input.seek(self.bytes_read)
            batch = next(self._reader, None)
            if batch is None:
                break
            self.bytes_read = self._input.tell()
            yield batch
        if self._input.tell() != self._size:
            raise ValueError("there is more after the stream's end")
        if not 0 < self._size - self.bytes_read <= _LONGEST_END_MARK:
            raise ValueError("the stream has no end mark")


def _column(rows: int, dtype: int, values: bytes, width: int, offsets: bytes | None) -> pa.Array:
    kind, data = _TYPES[dtype], pa.py_buffer(values)
    if kind == pa.large_utf8():
        return pa.Array.from_buffers(kind, rows, [None, pa.py_buffer(offsets), data])
    column = pa.Array.from_buffers(kind, len(values) // kind.byte_width, [None, data])
    if width:
        column = pa.FixedSizeListArray.from_arrays(column, width)
    if offsets is None:
        return column
    buffers = [None, pa.py_buffer(offsets)]
    return pa.Array.from_buffers(pa.large_list(column.type), rows, buffers, children=[column])


class ParquetWriter:
    """Writes one file after another."""

    def __init__(self) -> None:
        self._open: tuple[pa.OSFile, pq.ParquetWriter] | None = None

    def write(
        self, path: bytes, rows: int, columns: list[tuple[str, int, bytes, int, bytes | None]]
    ) -> None:
        table = pa.table({column[0]: _column(rows, *column[1:]) for column in columns})
        if self._open is None:
            file = pa.OSFile(os.fsdecode(path), "wb")
            options = {"store_schema": False, "write_page_checksum": True}
            self._open = file, pq.ParquetWriter(file, table.schema, **options)
        self._open[1].write_table(table)

    def close(self, key: str, value: str) -> None:
        assert self._open is not None
        (file, writer), self._open = self._open, None
        writer.add_key_value_metadata({key: value})
        writer.close()
        file.close()
