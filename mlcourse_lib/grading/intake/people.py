"""A person as one file speaks of them, and the ways in which a name is spelled."""

import re
import unicodedata

from msgspec import Struct

BY_HAND = "folder"  # in place of an LMS: the key is the name of a folder or a file
ANONYMOUS = "anonymous Canvas"


class Person(Struct, frozen=True, omit_defaults=True):
    lms: str
    key: str  # what that LMS knows them by
    name: str = ""
    email: str = ""
    login: str = ""
    number: str = ""

    def account(self, assignment: str) -> tuple[str, str]:
        """Where the key is valid, and the key. Some are valid for one assignment only."""
        scope = f"{self.lms} {assignment}" if self.lms in ("Moodle", ANONYMOUS) else self.lms
        return scope, self.key.casefold()

    @property
    def ids(self) -> set[str]:
        """What tells them from everyone else outside this LMS too."""
        own = self.key if self.lms == "plain" else ""
        return {text.casefold() for text in (own, self.email, self.login, self.number) if text}

    def __str__(self) -> str:
        known_as = self.login or self.email or self.key
        return f"{self.name} ({known_as})" if self.name not in ("", known_as) else known_as


def words(text: str) -> list[str]:
    """Lower-case words and numbers, without accents or punctuation."""
    letters = text.casefold()
    if not letters.isascii():
        letters = unicodedata.normalize("NFKD", letters)
        letters = "".join(c for c in letters if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", letters)


def squeezed(text: str) -> str:
    return "".join(words(text))


def spellings(name: str) -> set[str]:
    """ "Lovelace, Ada", "Ada Lovelace" and Canvas's "lovelaceada" are one name."""
    parts = words(name)
    return {"".join(parts[i:] + parts[:i]) for i in range(len(parts))}


def is_folder_of(folder: str, name: str) -> bool:
    """Whether Moodle could give this name to their folder. It may put a group's name in front."""
    return not (folder and name) or squeezed(folder).endswith(tuple(spellings(name)) or "")
