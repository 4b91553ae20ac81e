"""A workbook's ZIP file: its parts, and the links between them."""

import io
import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import IO
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from python_calamine import PasswordError

from ..base.errors import InputError
from .options import MAX_UNPACKED_BYTES

WORKBOOK = "xl/workbook.xml"
_PROPERTIES = "docProps/custom.xml"
_MOST_PARSED_BYTES = 100_000_000  # of a part that is held whole as a tree, such as a chart


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except PasswordError:
        raise InputError("reading.password") from None
    except BaseException as error:  # damage raises anything, even a Rust panic, which is no Exception
        raise InputError("reading.damaged_workbook") from error


class Package:
    def __init__(self, data: bytes) -> None:
        with refusing_damage():
            self._archive = ZipFile(io.BytesIO(data))
        if sum(part.file_size for part in self._archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError("reading.unpacks_too_large", limit=MAX_UNPACKED_BYTES // 10**6)
        self.paths = set(self._archive.namelist())
        self.xml_paths = {path for path in self.paths if path.endswith((".xml", ".rels"))}

    @cached_property
    def workbook(self) -> Element:
        return self.tree(WORKBOOK)

    @cached_property
    def sheet_paths(self) -> dict[str, str]:
        """By name, in the order of the tabs."""
        links = self.links(WORKBOOK)
        return {tab.get("name", ""): links.get(tab.get("id", ""), "") for tab in self.workbook.iter("sheet")}

    @cached_property
    def stored_json(self) -> str | None:
        """The analysis in a workbook that sixfit wrote: its properties `sixfit.1`, `sixfit.2`… joined."""
        try:
            properties = self.tree(_PROPERTIES)
        except InputError:  # there are none, or none that can be read
            return None
        pieces = {found.get("name"): "".join(found.itertext()).strip() for found in properties}
        return "".join(pieces.get(f"sixfit.{number + 1}", "") for number in range(len(pieces))) or None

    def open(self, path: str) -> IO[bytes]:
        return self._archive.open(path)

    def read(self, path: str) -> bytes:
        with refusing_damage():
            return self._archive.read(path)

    def elements(self, path: str) -> Iterator[Element]:
        """Each as it ends, for a part that is too long to hold as a tree."""
        return (element for _, element in ElementTree.iterparse(self.open(path)))

    def tree(self, path: str) -> Element:
        """With no namespaces in its tags and attributes."""
        with refusing_damage():
            if self._archive.getinfo(path).file_size > _MOST_PARSED_BYTES:
                raise InputError("reading.part_too_large", part=path, limit=_MOST_PARSED_BYTES // 10**6)
            root = ElementTree.fromstring(self.read(path))
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
            for name in [name for name in element.attrib if "}" in name]:
                element.set(name.rpartition("}")[2], element.attrib[name])
        return root

    def links(self, path: str) -> dict[str, str]:
        """The parts that this one refers to, by the ids that it uses for them."""
        folder, name = posixpath.split(path)
        listing = f"{folder}/_rels/{name}.rels"
        return {
            link.get("Id", ""): posixpath.normpath(posixpath.join("/", folder, link.get("Target", "")))[1:]
            for link in (self.tree(listing) if listing in self.paths else ())
        }

    def linked(self, path: str, folder: str) -> Iterator[str]:
        return (
            target for target in self.links(path).values() if folder in target and target in self.xml_paths
        )
