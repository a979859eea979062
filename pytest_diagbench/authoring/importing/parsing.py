"""From a file's bytes to text or JSON, with errors that name the file and the line."""

import json
from typing import Any, TypeVar

from pytest_diagbench.authoring.importing.sources import Content
from pytest_diagbench.cases.files import not_utf8
from pytest_diagbench.errors import CaseError

Shape = TypeVar("Shape", list[Any], dict[str, Any])


def bytes_of(origin: str, content: Content) -> bytes:
    """Return a file's bytes, or raise `CaseError` with why they could not be read."""
    if isinstance(content, str):
        raise CaseError(f"{origin}: {content}")
    return content


def json_of(origin: str, content: Content, shape: type[Shape]) -> Shape:
    """Parse a file that must hold JSON of the type `shape`. Raises `CaseError` with the file and the line."""
    try:
        data = json.loads(bytes_of(origin, content))
    except json.JSONDecodeError as error:
        raise CaseError(f"{origin}:{error.lineno}: this is not valid JSON: {error.msg}") from None
    except UnicodeDecodeError as error:
        raise not_utf8(origin, error.object, error.start) from None
    except (ValueError, RecursionError) as error:
        raise CaseError(f"{origin}: this JSON can't be read: {error}") from None
    if not isinstance(data, shape):
        raise CaseError(f"{origin}: expected a JSON {'list' if shape is list else 'object'}")
    return data
