"""A person as one file names them, and the ways in which a name is spelled."""

import re
import unicodedata

from msgspec import Struct

BY_HAND = "folder"  # in place of an LMS: the key is the name of a folder or a file
ANONYMOUS = "anonymous Canvas"


class Person(Struct, frozen=True, omit_defaults=True):
    """Someone as one download or roster names them, before they are matched to a student."""

    lms: str
    key: str  # what that LMS knows them by
    name: str = ""
    email: str = ""
    login: str = ""
    number: str = ""

    def account(self, assignment: str) -> tuple[str, str]:
        """Returns where the key is valid, and the key. Some are valid for one assignment only."""
        scope = f"{self.lms} {assignment}" if self.lms in ("Moodle", ANONYMOUS) else self.lms
        return scope, self.key.casefold()

    @property
    def ids(self) -> set[str]:
        """The email, username and student number, which identify them outside this LMS too."""
        own = self.key if self.lms == "plain" else ""
        return {text.casefold() for text in (own, self.email, self.login, self.number) if text}

    def __str__(self) -> str:
        known_as = self.login or self.email or self.key
        return f"{self.name} ({known_as})" if self.name not in ("", known_as) else known_as


def words(text: str) -> list[str]:
    """Splits text into lower-case words and numbers, without accents or punctuation."""
    letters = text.casefold()
    if not letters.isascii():
        letters = unicodedata.normalize("NFKD", letters)
        letters = "".join(c for c in letters if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", letters)


def letters_of(text: str) -> str:
    """Returns only the text's letters and digits, in lower case and without accents."""
    return "".join(words(text))


def spellings(name: str) -> set[str]:
    """Returns each rotation of a name's words, joined, so that either name may come first."""
    parts = words(name)
    return {"".join(parts[i:] + parts[:i]) for i in range(len(parts))}


def is_folder_of(folder: str, name: str) -> bool:
    """Whether a Moodle folder's name ends in this name. A group's name may come before it."""
    return not (folder and name) or letters_of(folder).endswith(tuple(spellings(name)) or "")


def is_same_name(one: str, other: str) -> bool:
    """Whether two names have the same words, in any order."""
    return sorted(words(one)) == sorted(words(other))
