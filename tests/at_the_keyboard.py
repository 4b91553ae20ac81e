"""Does to workbooks in a running LibreOffice what a user would. `office.edit` runs it, with jobs as JSON.

It never reads a cell and never asks for a recalculation unless told to: either would hide stale results.
"""

import json
import os
import subprocess
import sys
import time

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException

CELL_CONTENTS = 1 | 2 | 4 | 16  # numbers, dates, text and formulas


def type_in(book, sheet, row, column, lines):
    """Lines of cells from a row and column on, both counted from 1. None clears a cell."""
    for down, line in enumerate(lines, row - 1):
        for along, value in enumerate(line, column - 1):
            cell = book.Sheets[sheet].getCellByPosition(along, down)
            if value is None:
                cell.clearContents(CELL_CONTENTS)
            elif isinstance(value, str):
                cell.String = value
            else:
                cell.Value = value


def paste(book, sheet, row, lines):
    cells = book.Sheets[sheet].getCellRangeByPosition(0, row - 1, len(lines[0]) - 1, row + len(lines) - 2)
    cells.setDataArray(lines)


ACTIONS = {
    "type": type_in,
    "paste": paste,
    "delete row": lambda book, sheet, row: book.Sheets[sheet].Rows.removeByIndex(row - 1, 1),
    "insert row": lambda book, sheet, row: book.Sheets[sheet].Rows.insertByIndex(row - 1, 1),
    "recalculate": lambda book: book.calculateAll(),
}


def settings(**values):
    return [PropertyValue(Name=name, Value=value) for name, value in values.items()]


def desktop_at(address):
    services = uno.getComponentContext().ServiceManager
    resolver = services.createInstance("com.sun.star.bridge.UnoUrlResolver")
    deadline = time.monotonic() + 120
    while True:
        try:
            return resolver.resolve(f"uno:{address}StarOffice.ServiceManager").createInstance(
                "com.sun.star.frame.Desktop"
            )
        except NoConnectException:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)


def main(profile):
    address = f"pipe,name=sixfit-tests-{os.getpid()};urp;"
    with subprocess.Popen(
        ["soffice", f"-env:UserInstallation={profile}", "--headless", f"--accept={address}"]
    ):
        desktop = desktop_at(address)
        try:
            for job in json.load(sys.stdin):
                book = desktop.loadComponentFromURL(job["open"], "_blank", 0, settings(Hidden=True))
                try:
                    for action, *arguments in job["do"]:
                        ACTIONS[action](book, *arguments)
                    book.storeToURL(job["save"], settings(FilterName="Calc MS Excel 2007 XML"))
                finally:
                    book.close(True)
        finally:
            desktop.terminate()


if __name__ == "__main__":
    main(sys.argv[1])
