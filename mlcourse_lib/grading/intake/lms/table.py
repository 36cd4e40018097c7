"""A delimited text file whose cells can be changed with every other byte left as it was."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from bs4.dammit import UnicodeDammit

from mlcourse_lib.errors import CourseError

MAX_MEGABYTES = 50
DELIMITERS = ",;\t|"


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]
    start: int
    end: int

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    path: Path
    text: str
    encoding: str
    byte_order_mark: bytes
    delimiter: str

    def rows(self) -> Iterator[Row]:
        """The rows that hold anything, each with its place in the text."""
        stream = io.StringIO(self.text, newline="")
        reader = csv.reader(stream, delimiter=self.delimiter, skipinitialspace=True)
        line, start = 1, 0
        try:
            for raw in reader:
                cells = [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in raw]
                if any(cells):
                    yield Row(line, cells, start, stream.tell())
                line, start = reader.line_num + 1, stream.tell()
        except csv.Error as error:
            raise CourseError(f"{self.path}, line {line}: {error}. Is a quote unclosed?") from None

    def with_column(self, column: int, values: Mapping[int, str]) -> bytes:
        """The file's bytes, with `column` replaced on the lines that `values` names."""
        pieces, done = [], 0
        for row in self.rows():
            if row.line in values:
                record = self.text[row.start : row.end].rstrip("\r\n")
                pieces += [
                    self.text[done : row.start],
                    self._replace(record, column, values[row.line]),
                ]
                done = row.start + len(record)
        return self.byte_order_mark + "".join([*pieces, self.text[done:]]).encode(self.encoding)

    def _replace(self, record: str, column: int, value: str) -> str:
        delimiter = re.escape(self.delimiter)
        fields = re.findall(
            rf'{delimiter}((?: *"(?:[^"]|"")*")?[^{delimiter}]*)', self.delimiter + record
        )
        fields += [""] * (column + 1 - len(fields))
        quoted = self.delimiter in value or fields[column].startswith('"')
        fields[column] = f'"{value}"' if quoted else value
        return self.delimiter.join(fields)


def readings(path: Path) -> list[Table]:
    """The file under each delimiter, the most frequent first. Its header tells which is right."""
    if path.stat().st_size > MAX_MEGABYTES * 10**6:
        raise CourseError(f"{path} is over {MAX_MEGABYTES} MB, too large for a list of students.")
    data = path.read_bytes()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise CourseError(f"{path} is a workbook or an archive. Save it as CSV.")
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    mark = "\ufeff".encode(encoding, "ignore")
    return [
        Table(path, text, encoding, mark if data.startswith(mark) else b"", delimiter)
        for delimiter in sorted(DELIMITERS, key=text.count, reverse=True)
    ]
