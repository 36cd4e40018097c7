"""Students as a roster lists them, and how a typed name or id is matched with one."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Person:
    key: str  # what the LMS writes in the names of this student's files
    name: str = ""
    email: str = ""
    login: str = ""
    number: str = ""

    @property
    def ids(self) -> set[str]:
        spellings = (self.key, self.email, self.email.partition("@")[0], self.login, self.number)
        return {spelling.casefold() for spelling in spellings if spelling}

    def __str__(self) -> str:
        known_as = self.login or self.email or self.key
        return f"{self.name} ({known_as})" if self.name not in ("", known_as) else known_as


def words(text: str) -> list[str]:
    """Lower-case words and numbers, without accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


class Directory:
    """Finds everyone who fits a label, so that the caller can refuse to choose between two."""

    def __init__(self, people: Iterable[Person]) -> None:
        self._by_id: dict[str, list[Person]] = defaultdict(list)
        self._by_name: dict[str, list[Person]] = defaultdict(list)
        for person in people:
            for spelling in person.ids:
                self._by_id[spelling].append(person)
            parts = words(person.name)
            # "Lovelace, Ada", "Ada Lovelace" and Canvas's "lovelaceada" are one name.
            rotations = {"".join(parts[i:] + parts[:i]) for i in range(len(parts))}
            for spelling in rotations:
                self._by_name[spelling].append(person)

    def with_id(self, label: str) -> list[Person]:
        return self._by_id.get(label.casefold(), [])

    def named(self, label: str) -> list[Person]:
        return self._by_name.get("".join(words(label)), [])

    def find(self, label: str) -> list[Person]:
        return self.with_id(label) or self.named(label)

    def mentioned_in(self, label: str) -> list[Person]:
        """Those whose id or full name is part of a file's name, as in `hw1_Ada_Lovelace_final`."""
        if found := self.find(label):
            return found
        pieces = re.split(r"[\s_,()-]+", label)
        # A short number is a week or a version more often than an id.
        by_id = {p for piece in pieces if len(piece) > 2 for p in self.with_id(piece)}
        parts = words(label)
        runs = (parts[i:j] for i in range(len(parts)) for j in range(i + 2, len(parts) + 1))
        by_name = {p for run in runs for p in self.named("".join(run))}
        return sorted(by_id & by_name or by_id | by_name, key=str)
