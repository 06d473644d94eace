"""The sizes that a file states for its compressed parts, which pyarrow allocates unchecked."""

import struct

import pyarrow as pa
import pyarrow.parquet as pq

# Numbers of fields and kinds in Arrow's Message.fbs and File.fbs.
_HEADER_KIND, _HEADER, _BODY_BYTES = 1, 2, 3
_DICTIONARY_BATCH, _RECORD_BATCH = 2, 3
_DICTIONARY_DATA = 1
_BUFFERS, _COMPRESSION = 2, 3
_FOOTER_DICTIONARIES, _FOOTER_BATCHES = 2, 3
# In Thrift's compact form: a page's type is "dictionary", and its unpacked size follows.
_DICTIONARY_PAGE_START = b"\x15\x04\x15"


def _number(data: bytes, code: str, at: int = 0) -> int:
    if not 0 <= at <= len(data) - struct.calcsize(code):
        raise ValueError("the description of a batch is damaged")
    value: int = struct.unpack_from(f"<{code}", data, at)[0]
    return value


class _FlatTable:
    """A table of FlatBuffers, to which the offset at `pointer` leads."""

    def __init__(self, data: bytes, pointer: int = 0) -> None:
        self._data = data
        self._start = pointer + _number(data, "I", pointer)
        self._slots = self._start - _number(data, "i", self._start)

    def place(self, field: int) -> int:
        """0 if the table lacks the field."""
        slot = 4 + 2 * field
        if slot >= _number(self._data, "H", self._slots):
            return 0
        offset = _number(self._data, "H", self._slots + slot)
        return offset and self._start + offset

    def number(self, field: int, code: str) -> int:
        at = self.place(field)
        return at and _number(self._data, code, at)

    def table(self, field: int) -> _FlatTable:
        return _FlatTable(self._data, self.place(field))

    def structs(self, field: int, layout: str) -> list[tuple[int, ...]]:
        at = self.place(field)
        if not at:
            return []
        start = at + _number(self._data, "I", at) + 4
        size = _number(self._data, "I", start - 4) * struct.calcsize(layout)
        return list(struct.iter_unpack(layout, self._data[start : start + size]))


def _read(file: pa.NativeFile, at: int, size: int) -> bytes:
    if not 0 <= at <= at + size <= file.size():
        raise ValueError("a part lies outside the file")
    data: bytes = file.read_at(size, at)
    return data


def _message(file: pa.NativeFile, at: int) -> tuple[_FlatTable | None, int]:
    """The message at `at`, or None for the end mark, and where its body starts."""
    if _read(file, at, 4) == b"\xff" * 4:  # Files from before Arrow 0.15 lack this.
        at += 4
    size = _number(_read(file, at, 4), "i")
    return _FlatTable(_read(file, at + 4, size)) if size else None, at + 4 + size


def _of_message(file: pa.NativeFile, message: _FlatTable | None, body: int) -> int:
    kind = message.number(_HEADER_KIND, "B") if message else None
    if message is None or kind not in (_DICTIONARY_BATCH, _RECORD_BATCH):
        return 0
    batch = message.table(_HEADER)
    if kind == _DICTIONARY_BATCH:
        batch = batch.table(_DICTIONARY_DATA)
    if not batch.place(_COMPRESSION):
        return 0
    starts = [body + offset for offset, size in batch.structs(_BUFFERS, "<qq") if size]
    return sum(max(_number(_read(file, start, 8), "q"), 0) for start in starts)


def of_stream_batch(file: pa.NativeFile, at: int) -> int:
    """Of the next batch of an IPC stream, with the dictionaries before it."""
    total = 0
    while at < file.size():
        message, body = _message(file, at)
        total += _of_message(file, message, body)
        if message is None or message.number(_HEADER_KIND, "B") != _DICTIONARY_BATCH:
            break
        at = body + message.number(_BODY_BYTES, "Q")
    return total


def of_largest_file_batch(file: pa.NativeFile) -> int:
    """Of the largest batch of an IPC file, with all dictionaries."""
    end = file.size() - len(b"sizeARROW1")
    size = _number(_read(file, end, 4), "i")
    footer = _FlatTable(_read(file, end - size, size))

    def sizes(field: int) -> list[int]:
        blocks = footer.structs(field, "<qi12x")
        return [_of_message(file, _message(file, at)[0], at + head) for at, head in blocks]

    return sum(sizes(_FOOTER_DICTIONARIES)) + max(sizes(_FOOTER_BATCHES), default=0)


def of_largest_dictionary(file: pa.NativeFile, group: pq.RowGroupMetaData) -> int:
    """Among the columns of a Parquet row group."""
    largest = 0
    for column in map(group.column, range(group.num_columns)):
        head = file.read_at(8, column.dictionary_page_offset or column.data_page_offset)
        if not head.startswith(_DICTIONARY_PAGE_START):
            continue
        doubled = 0
        for index, byte in enumerate(head[len(_DICTIONARY_PAGE_START) :]):
            doubled |= (byte & 0x7F) << 7 * index
            if byte < 0x80:
                break
        largest = max(largest, doubled // 2)
    return largest
