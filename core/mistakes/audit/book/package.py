"""The parts of an XLSX file, and the links between them."""

import io
import posixpath
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from ....base.errors import InputError
from ....reading.options import MAX_UNPACKED_BYTES
from ....reading.workbooks import refusing_damage

WORKBOOK = "xl/workbook.xml"
_MOST_PARSED_BYTES = 100_000_000  # of a part that is held whole as a tree, such as a chart


class Package:
    def __init__(self, data: bytes) -> None:
        with refusing_damage():
            if not data.startswith(b"PK"):
                # A workbook with a password is stored in the container of the old format.
                locked = "EncryptedPackage".encode("utf-16-le") in data
                raise InputError("reading.password" if locked else "audit.not_xlsx")
            self._archive = ZipFile(io.BytesIO(data))
            if WORKBOOK not in self._archive.namelist():
                raise InputError("audit.not_xlsx")
            if sum(part.file_size for part in self._archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError("reading.unpacks_too_large", limit=MAX_UNPACKED_BYTES // 10**6)
        self.paths = {path for path in self._archive.namelist() if path.endswith((".xml", ".rels"))}

    def read(self, path: str) -> bytes:
        with refusing_damage():
            return self._archive.read(path)

    def elements(self, path: str) -> Iterator[Element]:
        """Each as it ends, for a part that is too long to hold as a tree."""
        return (element for _, element in ElementTree.iterparse(self._archive.open(path)))

    def tree(self, path: str) -> Element:
        """With no namespaces in its tags and attributes."""
        with refusing_damage():
            if self._archive.getinfo(path).file_size > _MOST_PARSED_BYTES:
                raise InputError("audit.part_too_large", part=path, limit=_MOST_PARSED_BYTES // 10**6)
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
        return (target for target in self.links(path).values() if folder in target and target in self.paths)
