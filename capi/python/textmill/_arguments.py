"""Python's values in the forms that the C ABI takes."""

import json
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol, SupportsIndex, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from textmill._errors import Error


class ArrowArray(Protocol):
    """A column that can be exported to Arrow in one piece, such as a pyarrow.Array."""

    def __arrow_c_array__(self) -> tuple[object, object]: ...


@runtime_checkable
class ArrowStream(Protocol):
    """A column or table that can be exported to Arrow in chunks, as those of pandas and polars."""

    def __arrow_c_stream__(self) -> object: ...


type Path = str | os.PathLike[str]
type Texts = Iterable[str] | ArrowArray | ArrowStream


def refusal(name: str, wanted: str, given: object) -> Error:
    """The error for an argument of the wrong type."""
    kind = "None" if given is None else type(given).__name__
    return Error(f"{name} must be {wanted}, not {kind}")


def is_from(library: str, value: object, *types: str) -> bool:
    """Whether `value` has one of a library's types, without importing the library."""
    if (module := sys.modules.get(library)) is not None:
        for name in types:
            if isinstance(value, getattr(module, name)):
                return True
    return False


def _plain(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, np.dtype) or (isinstance(value, type) and issubclass(value, np.generic)):
        return np.dtype(value).name
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, set | frozenset):
        return sorted(value)
    if isinstance(value, Sequence) and not isinstance(value, bytes):
        return list(value)
    raise TypeError(f"no option takes a {type(value).__name__}")


def to_json(options: Mapping[str, object]) -> bytes:
    """Keyword options as a JSON object. Offsets count characters unless they say otherwise."""
    if not options:
        return b""
    if options.get("offsets"):
        options = {"offset_unit": "characters", **options}
    members = []
    for name, value in options.items():
        try:
            member = json.dumps({name: value}, ensure_ascii=False, allow_nan=False, default=_plain)
            members.append(member[1:-1].encode())
        except (TypeError, ValueError) as error:
            raise Error(f'option "{name}": {error}') from None
    return b"{" + b",".join(members) + b"}"


def to_path(path: Path, name: str) -> bytes:
    """A path in the file system's encoding."""
    try:
        return os.fsencode(path)
    except TypeError:
        raise refusal(name, "a path", path) from None
    except UnicodeError as error:
        raise Error(f"{name}: {error}") from None


def to_bytes(content: bytes | bytearray | memoryview) -> bytes:
    """A file's content as bytes, which no other thread can change."""
    if not isinstance(content, bytes | bytearray | memoryview):
        raise refusal("content", "bytes", content)
    return bytes(content)


def to_integer(number: SupportsIndex, name: str) -> int:
    """A whole number of at most 64 bits."""
    if not hasattr(number, "__index__"):
        raise refusal(name, "a whole number", number)
    value = number.__index__()
    if value.bit_length() > 63:
        raise Error(f"{name} is {value}, which is out of range")
    return value


def model_output(given: Any) -> Any:
    """The logits in what a model returned, and a PyTorch tensor in a form that NumPy can read."""
    if isinstance(given, Mapping) and "logits" in given:
        given = given["logits"]
    given = getattr(given, "logits", given)
    if not hasattr(given, "detach"):
        return given
    tensor = given.detach().cpu()
    # NumPy has no bfloat16.
    return tensor.float() if tensor.is_floating_point() and tensor.element_size() < 4 else tensor


def to_vector[Integer: (np.int32, np.int64)](
    numbers: ArrayLike, dtype: type[Integer], name: str
) -> NDArray[Integer]:
    """One or more whole numbers as a contiguous vector, with none of them changed."""
    try:
        given: NDArray[Any] = np.asarray(numbers)
    except ValueError:
        raise Error(f"{name} must be one row of whole numbers") from None
    if given.ndim > 1:
        raise Error(f"{name} must be one row of whole numbers, but has the shape {given.shape}")
    if given.size and given.dtype.kind not in "iub":
        raise Error(f"{name} must be whole numbers, not {given.dtype.name}")
    vector = np.ascontiguousarray(given, dtype)
    if given.dtype != dtype and (changed := vector != given).any():
        at = changed.argmax()
        raise Error(f"{name}[{at}] is {given.flat[at]}, which is out of range")
    return vector
