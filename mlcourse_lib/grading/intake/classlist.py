"""The class list in grading/class.json, which gives each student one id for the whole year."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path

import msgspec
from msgspec import Struct

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.files import write_whole
from mlcourse_lib.grading.intake.ledger import read_ledger
from mlcourse_lib.grading.intake.people import (
    ANONYMOUS,
    BY_HAND,
    Person,
    is_folder_of,
    letters_of,
    spellings,
    words,
)

MAX_ID_LENGTH = 80
FIELDS = ("email", "login", "number")
# What a file's name may hold beside a student's name or id. Any other word may be part of a name.
FILLER = re.compile(
    r"\d\d?|20\d\d|(hw|ps|a|v|ex|lab|week|homework|assignment|version|copy|final)\d+|hw|lab|week"
    r"|homework|assignment|exercises?|notebook|submission|resubmission|solutions?|report|final"
    r"|copy|fixed|corrected|correction|updated|late|version|ipynb"
)


class Student(Struct, omit_defaults=True):
    """One member of the class, with every name and id that any file has given them."""

    id: str
    name: str = ""
    email: str = ""
    login: str = ""
    number: str = ""
    accounts: dict[str, str] = {}  # their key, by where it is valid
    by_name: list[str] = []  # the accounts that only a name ties to them
    label: str = ""  # the folder's name, while no more is known
    aliases: list[str] = []  # ids under which work was filed before they were known to be one
    is_listed: bool = False  # on a roster

    @property
    def ids(self) -> set[str]:
        """The email, username and student number, which identify them in any LMS."""
        own = (self.accounts.get("plain"), self.email, self.login, self.number)
        return {text.casefold() for text in own if text}

    def __str__(self) -> str:
        known_as = self.login or self.email or self.id
        return f"{self.name} ({known_as})" if self.name not in ("", known_as) else known_as


class ClassList:
    """The students by id, with the searches that match a roster's row or a file to one."""

    def __init__(self, root: Path | None, assignment: str) -> None:
        """Loads the list, to match the ids of `assignment`. With no `root`, it starts empty."""
        self._assignment = assignment
        self.students: dict[str, Student] = {}
        self._ids: dict[str, str] = {}  # by id or alias
        self._index: dict[tuple[str, str], set[str]] | None = None
        self._taken: set[str] = set()
        self._ages: dict[str, int] = {}
        self._unsaved: set[str] = set()
        if root is None:
            return
        self._path = root / "grading" / "class.json"
        if not self._path.exists():
            self._rebuild_from_ledgers(root)
            self._assignment = assignment
            return
        try:
            for student in msgspec.json.decode(self._path.read_bytes(), type=list[Student]):
                self._store(student)
        except ValueError:
            raise CourseError(
                f"{self._path} is empty or damaged. Remove it, and it is made again."
            ) from None

    def save(self) -> None:
        """Writes the list to grading/class.json."""
        write_whole(self._path, msgspec.json.encode(list(self.students.values())))
        self._unsaved.clear()

    def __getitem__(self, student: str) -> Student:
        """Returns the student with this id or alias, and adds one if there is none."""
        self.add_if_new(student)
        while student != self._ids[student]:
            student = self._ids[student]
        return self.students[student]

    def add_if_new(self, student: str, name: str = "", email: str = "") -> None:
        """Adds a student whom only nbgrader knows, or whose folder was made by hand."""
        if student not in self._ids:
            self._store(Student(student, name, email, label=student))

    def find(self, label: str) -> list[Student]:
        """Returns every student whom a label names in full: by an id, a whole name, or both."""
        if label in self._ids:
            return [self[label]]
        return [
            self[s] for s in sorted(self._identify_label(label) or self._lookup("label", label))
        ]

    def find_one(self, label: str) -> Student:
        """Returns the student whom a label names. Raises unless there is exactly one."""
        found = self.find(label)
        if len(found) != 1:
            names = " or ".join(map(str, found[:6])) + "."
            fits = names if found else f"no student.{self.suggest(label)}"
            raise CourseError(f"'{label}' fits {fits}")
        return found[0]

    def naming_words(self, label: str) -> list[str]:
        """Returns the words of a file's name that may name a student, unlike "hw1" or "final"."""
        own = set(words(self._assignment))
        return [word for word in words(label) if word not in own and not FILLER.fullmatch(word)]

    def has_id(self, text: str) -> bool:
        """Whether this is some student's username, number, email or the start of their email."""
        return bool(self._lookup("id", text.casefold()) or self._lookup("local", text.casefold()))

    def _identify_label(self, label: str) -> set[str]:
        """Returns the ids of the students whose id or whole name a file's name spells."""
        rest = self.naming_words(label)
        found = self._lookup("id", label.casefold()) or self._by_spelling(letters_of(label))
        found = found or self._by_spelling("".join(rest))
        for cut in range(1, len(rest)):
            found = found or self._by_spelling("".join(rest[:cut])) & self._by_spelling(
                "".join(rest[cut:])
            )
        if found and len(rest) == 1:  # lee@example.edu may not be the only Lee
            found = found | self._lookup("word", rest[0])
        return found

    def suggest(self, label: str) -> str:
        """Returns " Did you mean X?" for the students who partly fit a label, or else ""."""
        near = [self._lookup("word", word) | self._by_spelling(word) for word in words(label)]
        counts = Counter(student for some in near if len(some) < 20 for student in sorted(some))
        best = [student for student, count in counts.items() if count == max(counts.values())]
        if not best and len(self.students) < 2000:
            best = get_close_matches(label, self.students, cutoff=0.8)
        return f" Did you mean {' or '.join(str(self[s]) for s in best[:4])}?" if best else ""

    def match(self, people: Iterable[Person]) -> dict[Person, tuple[list[Student], bool]]:
        """Returns, for each person of one file, the students who fit and whether by name only."""
        people = list(dict.fromkeys(people))
        uses = Counter(text for person in people for text in person.ids)
        found = {p: self._by_ids(p, {i for i in p.ids if uses[i] == 1}) for p in people}
        named = {person: self._by_name(person) for person in people if not found[person]}
        claims = Counter(s.id for some in (*found.values(), *named.values()) for s in some)
        return {
            person: (found[person], False)
            if person not in named or len(named[person]) != 1 or claims[named[person][0].id] > 1
            else (named[person], True)
            for person in people
        }

    def recognise(self, people: list[Person], among: set[str]) -> dict[Person, str]:
        """Maps a grade file's people to known ids. It prefers those `among` the ids given."""
        ids = {}
        for person, (same, _) in self.match(people).items():
            fitting = [student for student in same if student.id in among] or same[:1]
            if len(fitting) == 1:
                ids[person] = fitting[0].id
        if labels := [self[student] for student in among if self[student].label]:
            rows = ClassList(None, self._assignment)
            by_row = {row: person for person, row in rows.enrol(people, listed=True).items()}
            fits = [(student, rows._identify_label(student.label)) for student in labels]
            claims = Counter(row for _, found in fits for row in found)
            for student, found in fits:
                if len(found) == 1 and claims[row := found.pop()] == 1:
                    ids.setdefault(by_row[row], student.id)
        return ids

    def enrol(
        self, people: Iterable[Person], listed: bool = False, ids: Mapping[Person, str] = {}
    ) -> dict[Person, str]:
        """Adds people to the list, or updates the students that they are. Returns their ids.

        `listed` says that they come from a roster. `ids` has those whose work is filed already.
        """
        enrolled = {}
        for person, (same, by_name) in self.match(people).items():
            if person in ids:
                same = [*same, self[ids[person]]]
            elif not same:
                same = [self._add_student(person)]
            student = self.merge(*(student.id for student in same))
            scope, key = person.account(self._assignment)
            for other in map(self.__getitem__, self._lookup(scope, key) - {student.id}):
                other.accounts.pop(scope, None)
            if listed or student.accounts.get(scope) != key:
                is_unsure = by_name or (person.lms == "Moodle" and not listed)  # a group's, perhaps
                student.by_name = [s for s in student.by_name if s != scope]
                if is_unsure:
                    student.by_name.append(scope)
            student.accounts[scope], student.label = key, ""
            # A download knows less of a student than a roster does.
            for field in ("name", *FIELDS):
                new, old = getattr(person, field), getattr(student, field)
                setattr(student, field, new or old if listed else old or new)
            student.is_listed |= listed
            self._store(student)
            enrolled[person] = student.id
        for student in [student for student in self.students.values() if student.label]:
            if len(found := self._identify_label(student.label) - {student.id}) == 1:
                self.merge(student.id, *found)
        return {person: self[student].id for person, student in enrolled.items()}

    def enrol_label(self, label: str) -> Student:
        """Adds a student of whom only the name of their folder or file is known."""
        student = self._add_student(Person(BY_HAND, label))
        student.label = label
        self._store(student)
        return student

    def merge(self, *ids: str) -> Student:
        """Joins students who turn out to be one person. The oldest id stays; others are aliases."""
        same = list({self[student].id: self[student] for student in ids}.values())
        same.sort(key=lambda s: (s.id.startswith("anon-"), self._ages[s.id]))
        student = same[0]
        for other in same[1:]:
            for field in ("name", *FIELDS):
                setattr(student, field, getattr(student, field) or getattr(other, field))
            student.accounts = other.accounts | student.accounts
            student.by_name += other.by_name
            student.is_listed |= other.is_listed
            student.label = student.label and other.label
            student.aliases += other.aliases
            if other.id not in self._unsaved:
                student.aliases.append(other.id)
            self._ids[other.id] = student.id
            del self.students[other.id]
            self._store(student)
        return student

    def _by_ids(self, person: Person, ids: set[str]) -> list[Student]:
        """Returns the students who share this person's LMS account, or one of `ids`."""
        scope, key = person.account(self._assignment)
        same = [
            student
            for student in map(self.__getitem__, self._lookup(scope, key))
            if student.accounts.get(scope) == key
            and (scope not in student.by_name or not _ids_conflict(student, person))
            and (
                person.lms != "Moodle"
                or is_folder_of(student.name, person.name)
                or is_folder_of(person.name, student.name)
                or student.ids & ids
            )
        ]
        for text in sorted(ids):
            holders = self._lookup("id", text)
            # A username is often the start of an address, but that is no proof without the name.
            local = self._lookup("id", text.partition("@")[0]) | self._lookup("local", text)
            holders = holders or (local and local & self._lookup("name", letters_of(person.name)))
            if len(holders) == 1 and (student := self[holders.pop()]) not in same:
                is_apart = any(_are_different_people(student, other) for other in same)
                if not is_apart and self._may_be(student, person):
                    same.append(student)
        return same

    def _by_name(self, person: Person) -> list[Student]:
        """Returns the students of this person's name, unless ids show them to be others."""
        named = map(self.__getitem__, sorted(self._lookup("name", letters_of(person.name))))
        return [s for s in named if not (s.ids and person.ids) and self._may_be(s, person)]

    def _may_be(self, student: Student, person: Person) -> bool:
        """Whether the student may be this person: the LMS has no other account for them."""
        scope, key = person.account(self._assignment)
        is_weak = scope == "plain" or (scope in student.by_name and bool(student.ids & person.ids))
        return is_weak or student.accounts.get(scope, key) == key

    def _add_student(self, person: Person) -> Student:
        """Adds a student for this person, under a new id that is safe as a folder's name."""
        if person.lms in ("plain", BY_HAND):
            wanted = person.key
        else:
            name = "anon" if person.lms == ANONYMOUS else person.name
            wanted = person.login or person.email or f"{name}-{person.key}".replace(" ", "-")
        # nbgrader puts ids into paths, glob patterns and addresses.
        stem = re.sub(r"[^\w .@-]+", "_", wanted)[-MAX_ID_LENGTH:].strip(" .-") or "student"
        student, copy = stem, 1
        while student.casefold() in self._taken:  # some file systems ignore case
            copy += 1
            student = f"{stem}-{copy}"
        self._unsaved.add(student)
        self._store(Student(student))
        return self.students[student]

    def _store(self, student: Student) -> None:
        """Puts a student in the list, and in the search index if that has been built."""
        self.students[student.id] = student
        self._ages.setdefault(student.id, len(self._ages))
        for own in (student.id, *student.aliases):
            self._ids[own] = student.id
            self._taken.add(own.casefold())
        if self._index is None:
            return
        local = student.email.partition("@")[0].casefold()
        keys = [
            key
            for s, key in student.accounts.items()
            if s.partition(" ")[2] in ("", self._assignment)
        ]
        for entry in (
            *student.accounts.items(),
            *(("id", text) for text in student.ids),
            *(("spelled", letters_of(text)) for text in (*student.ids, local, *keys)),
            *(("name", spelling) for spelling in spellings(student.name)),
            *(("word", word) for word in words(student.name)),
            *(("local", local), ("label", student.label)),
        ):
            self._index[entry].add(student.id)

    def _lookup(self, kind: str, text: str) -> set[str]:
        """Returns the ids that the search index has for a text of one kind, such as "name"."""
        if self._index is None:  # reading grades seldom needs it
            self._index = defaultdict(set)
            for student in list(self.students.values()):
                self._store(student)
        return {self[student].id for student in self._index.get((kind, text), ()) if text}

    def _by_spelling(self, text: str) -> set[str]:
        """Returns the students whose name or id has exactly these letters and digits."""
        return self._lookup("name", text) | self._lookup("spelled", text)

    def _rebuild_from_ledgers(self, root: Path) -> None:
        """Makes the class list again from the assignments' ledgers, if class.json is missing."""
        for path in sorted((root / "grading" / "received").glob("*.json")):
            self._assignment, self._index = path.stem, None
            ledger = read_ledger(root, path.stem)
            listed = {entry.person: entry.student for entry in ledger.listings.values()}
            sent = {
                a.sender: a.students[0] for a in ledger.attempts.values() if len(a.students) == 1
            }
            for student in [*listed.values(), *sent.values()]:
                self.add_if_new(student)
            self.enrol(listed, listed=True, ids=listed)
            self.enrol([p for p in sent if p.lms != BY_HAND and p not in listed], ids=sent)
        self._index = None


def _ids_conflict(one: Student, other: Student | Person) -> bool:
    """Whether the two share no id, and have different emails, usernames or numbers."""
    values = ((getattr(one, field), getattr(other, field)) for field in FIELDS)
    return not one.ids & other.ids and any(a and b for a, b in values)


def _are_different_people(one: Student, other: Student) -> bool:
    """Whether two students have conflicting ids, or different accounts in one LMS."""
    sure = set(one.accounts) & set(other.accounts) - {*one.by_name, *other.by_name}
    return _ids_conflict(one, other) or any(one.accounts[s] != other.accounts[s] for s in sure)
