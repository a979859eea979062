"""Reading the files that people write, with errors that name the file and the line."""

import difflib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import yaml
from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails
from yaml.reader import ReaderError

from pytest_diagbench.cases.yaml_loader import Loader, Refused
from pytest_diagbench.errors import CaseError

T = TypeVar("T")
KeyPath = Sequence[str | int]
MOST_TEXT_MB = 256
MOST_YAML_MB = 1
# What json.detect_encoding says of a byte-order mark. Its other answers are guesses.
_MARKED = ("utf-8-sig", "utf-16", "utf-32")


def decode(data: bytes, encoding: str = "utf-8") -> str:
    """Return the text in `data`, with `\\n` for any line ending. A byte-order mark overrides `encoding`.

    Raises `UnicodeDecodeError` for a NUL too, which is how UTF-16 without a mark shows.
    """
    found = json.detect_encoding(data)
    text = data.decode(found if found in _MARKED else encoding)
    if "\0" in text:
        raise UnicodeDecodeError(encoding, data, data.index(0), data.index(0) + 1, "NUL byte")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, most_mb: int = MOST_TEXT_MB) -> str:
    """Return a file's text. Raises `CaseError` if it can't be read or decoded."""
    return text_of(str(path), _read_bytes(path, most_mb))


def text_of(origin: str, data: bytes) -> str:
    """Return the text of the file `origin`, which holds `data`. Raises `CaseError` if it can't be decoded."""
    try:
        return decode(data)
    except UnicodeDecodeError as error:
        raise not_utf8(origin, error.object, error.start) from None


def not_utf8(origin: str, data: bytes, position: int) -> CaseError:
    """Return the error for a file whose `data` can't be decoded at `position`."""
    return CaseError(f"{origin}:{line_at(data, position)}: this is not UTF-8 text; save the file as UTF-8")


def line_at(data: bytes, position: int) -> int:
    """Return the number of the line that holds the byte at `position`."""
    return data.count(b"\n", 0, position) + 1


def _read_bytes(path: Path, most_mb: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read((most_mb << 20) + 1)  # A pipe or a device has no size to ask for.
    except FileNotFoundError:
        raise CaseError(f"{path}: this file is missing") from None
    except OSError as error:
        raise CaseError(f"{path}: {error.strerror}") from None
    if len(data) > most_mb << 20:
        raise CaseError(f"{path}: this file is larger than the limit of {most_mb} MiB")
    return data


class YamlFile:
    """A parsed YAML file that remembers where each key stands."""

    def __init__(self, path: Path) -> None:
        self.path = path
        data = _read_bytes(path, MOST_YAML_MB)
        try:
            loader = Loader(data)
            self._root = loader.get_single_node()
            if self._root is None:
                raise CaseError(f"{path}: this file is empty")
            self._data = loader.construct_document(self._root)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise CaseError(f"{path}:{line}: {_explain_syntax(error)}") from None
        except ReaderError as error:
            # "unicode" stands for a character that was decoded, but that YAML doesn't allow.
            if error.encoding != "unicode" or not error.character:
                raise not_utf8(str(path), data, error.position) from None
            raise CaseError(f"{path}: this is not valid YAML: {str(error).splitlines()[0]}") from None

    def peek(self, key: str) -> object:
        """Return what a key at the top holds, before anything is validated."""
        return self._data.get(key) if isinstance(self._data, dict) else None

    def parse(self, shape: type[T]) -> T:
        """Return the file's data as `shape`. Raises `CaseError` with the line of each mistake."""
        try:
            return TypeAdapter(shape).validate_python(self._data)
        except ValidationError as error:
            problems = (self.locate(problem["loc"], _explain(problem)) for problem in error.errors())
            raise CaseError("\n".join(problems)) from None

    def locate(self, keys: KeyPath, message: str) -> str:
        """Return `message` behind the file, the line and the key that `keys` lead to."""
        node, line, shown = self._root, 0, ""
        for position, key in enumerate(keys):
            if isinstance(node, yaml.SequenceNode) and isinstance(key, int):
                node = node.value[key]
                line, shown = node.start_mark.line, f"{shown}[{key}]"
            elif isinstance(node, yaml.MappingNode) and isinstance(key, str):
                entry = next((pair for pair in node.value if pair[0].value == key), None)
                if entry:
                    line, node = entry[0].start_mark.line, entry[1]
                # Steps that the file doesn't have are pydantic's names for the members of a union.
                if entry or position == len(keys) - 1:
                    shown = f"{shown}.{key}" if shown else key
        return f"{self.path}:{line + 1}: {shown + ': ' if shown else ''}{message}"


def suggest(word: str, known: Sequence[str]) -> str:
    """Return a hint at the nearest known word, or nothing."""
    close = difflib.get_close_matches(word, known, n=1)
    return f" (did you mean {close[0]}?)" if close else ""


def _explain_syntax(error: yaml.MarkedYAMLError) -> str:
    if isinstance(error, Refused):
        return str(error.problem)
    if "'\\t'" in str(error.problem):
        return "YAML allows no tab here; use spaces"
    return f"this is not valid YAML: {error.problem}"


def _explain(problem: ErrorDetails) -> str:
    match problem["type"]:
        case "extra_forbidden":
            return "unknown key"
        case "missing":
            return "this key is required"
        case "model_type" | "dict_type" | "model_attributes_type":
            return "expected keys with values, as in `key: value`"
        case "tuple_type":
            return "expected a list"
        case "union_tag_not_found":
            return "the key `kind` is required"
    return problem["msg"].removeprefix("Value error, ")
