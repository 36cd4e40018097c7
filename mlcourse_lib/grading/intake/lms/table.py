"""A delimited text file whose cells can be changed with every other byte left as it was."""

import csv
import io
import re
import unicodedata
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from bs4.dammit import UnicodeDammit

from mlcourse_lib.errors import CourseError

MAX_MEGABYTES = 50
DELIMITERS = ",;\t|"


@dataclass(frozen=True)
class Row:
    """A row's cells, its line number, and where it starts and ends in the file's text."""

    line: int
    cells: list[str]
    start: int
    end: int

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    """A CSV file's text, with the encoding and delimiter needed to write it back."""

    path: Path
    text: str
    encoding: str
    byte_order_mark: bytes
    delimiter: str

    def rows(self) -> Iterator[Row]:
        """Yields the rows that hold anything, each with its place in the text."""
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

    def with_changes(
        self, values: Mapping[int, Mapping[int, str]], keep: Container[int] | None = None
    ) -> bytes:
        """Returns the file with `values` put in, by line and column, less columns not to `keep`."""
        pieces, done = [], 0
        for row in self.rows():
            if keep or row.line in values:
                record = self.text[row.start : row.end].rstrip("\r\n")
                fields = enumerate(self._split_record(record, values.get(row.line, {})))
                kept = (field for column, field in fields if not keep or column in keep)
                pieces += [self.text[done : row.start], self.delimiter.join(kept)]
                done = row.start + len(record)
        text = "".join([*pieces, self.text[done:]])
        return self.byte_order_mark + text.encode(self.encoding, "xmlcharrefreplace")

    def _split_record(self, record: str, values: Mapping[int, str]) -> list[str]:
        """Splits one row's text into fields with their quotes, and puts in the new `values`."""
        delimiter = re.escape(self.delimiter)
        fields = re.findall(
            rf'{delimiter}((?: *"(?:[^"]|"")*")?[^{delimiter}]*)', self.delimiter + record
        )
        for column, value in values.items():
            fields += [""] * (column + 1 - len(fields))
            is_bare = re.fullmatch(r"[\d.,]*", value) and self.delimiter not in value
            is_bare = is_bare and not fields[column].startswith('"')
            fields[column] = value if is_bare else '"' + value.replace('"', '""') + '"'
        return fields


def read_tables(path: Path) -> list[Table]:
    """Reads a file once for each possible delimiter, the most frequent delimiter first."""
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
