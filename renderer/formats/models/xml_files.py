"""What the formats that are written in XML share."""

import contextlib
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers.expat import ExpatError

from renderer.formats.files.text import decoded
from renderer.formats.models.faults import cause_of
from renderer.formats.models.model_files import ModelFiles


def parse_xml(data: bytes) -> Element:
    """Return the root. Tags lose their namespaces, which differ from version to version."""
    try:
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, ValueError):
        # Exporters write names in the machine's own code page, whatever the file declares.
        root = ElementTree.fromstring(decoded(data).strip("\0 \t\r\n"))
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


@contextlib.contextmanager
def reading_as(format_name: str, files: ModelFiles) -> Iterator[None]:
    """Turn XML that is damaged, or lacks what its format requires, into an error for the user."""
    try:
        yield
    except (ElementTree.ParseError, ExpatError) as error:
        raise files.error(f"its XML is damaged or cut off: {error}") from None
    except (LookupError, ValueError, ArithmeticError) as error:
        cause = cause_of(error) or "it has a value of the wrong kind or size"
        raise files.error(f"cannot read it as {format_name}: {cause}") from error
