"""Matches senders with the roster, and gives each student one id under grading/submitted/."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.intake.collecting.senders import Sender
from mlcourse_lib.grading.intake.ledger import Ledger, Record
from mlcourse_lib.grading.intake.lms.people import Directory, Person
from mlcourse_lib.grading.intake.lms.sheets import Sheet

MAX_ID_LENGTH = 80


@dataclass
class Identities:
    records: dict[str, Record] = field(default_factory=dict)  # by sender's key
    refused: dict[str, str] = field(default_factory=dict)  # by sender's key: why
    off_roster: set[str] = field(default_factory=set)
    silent: list[Record] = field(default_factory=list)  # on the roster, with nothing here


def identify(
    lms: str, senders: dict[str, Sender], sheet: Sheet | None, ledger: Ledger
) -> Identities:
    listed = {person: Record(person, sheet.lms) for person in sheet.people} if sheet else {}
    found = Identities()
    if lms == "plain":
        _by_label(found, senders, listed, ledger)
    else:
        _by_lms_id(found, lms, senders, listed)
        if sheet and sheet.lms == lms and len(found.off_roster) == len(senders):
            raise CourseError(
                f"Nobody in the download is in {sheet.table.path}. Is that file from another "
                "course, or (in Moodle, where ids change each time) from another assignment?"
            )
    taken = {id(record) for record in found.records.values()}
    found.silent = [record for record in listed.values() if id(record) not in taken]
    return found


def _by_label(
    found: Identities, senders: dict[str, Sender], listed: dict[Person, Record], ledger: Ledger
) -> None:
    known = listed or {record.person: record for record in ledger.students.values()}
    directory = Directory(known)
    for label in senders:
        people = directory.mentioned_in(label) if listed else directory.find(label)
        people = [person for person in people if person.key == label] or people
        if len(people) == 1:
            found.records[label] = known[people[0]]
        elif people:
            found.refused[label] = f"could be from {' or '.join(map(str, people))}"
        elif listed:
            found.refused[label] = "names nobody on the roster"
        else:
            found.records[label] = Record(Person(label), "plain")


def _by_lms_id(
    found: Identities, lms: str, senders: dict[str, Sender], listed: dict[Person, Record]
) -> None:
    same_lms = {p.key.casefold(): p for p, record in listed.items() if record.lms == lms}
    directory = Directory(listed)

    def candidates(sender: Sender) -> list[Person]:
        if same_lms:
            return [same_lms[key]] if (key := sender.key.casefold()) in same_lms else []
        by_username = directory.with_id(sender.key) if lms == "Blackboard" else []
        return by_username or directory.named(sender.name)

    fits = {key: candidates(sender) for key, sender in senders.items()}
    claims = Counter(person for people in fits.values() for person in people)
    for key, people in fits.items():
        if len(people) == 1 and claims[people[0]] == 1:
            record = listed[people[0]]
            if record.lms != lms:
                login = record.person.login or (record.person.key if record.lms == "plain" else "")
                record.person, record.lms = replace(record.person, key=key, login=login), lms
        else:  # the LMS's id still tells this student from every other
            record = Record(Person(key, senders[key].name, login=key * (lms == "Blackboard")), lms)
            if listed:
                found.off_roster.add(key)
        found.records[key] = record


def enrol(ledger: Ledger, records: list[Record]) -> dict[Person, str]:
    """Adds students to the ledger. One who is there already keeps their id and their history."""
    by_key = {(record.lms, record.person.key): record.person for record in records}
    directory = Directory(dict.fromkeys(record.person for record in records))
    ids: dict[Person, str] = {}
    unmatched = {}
    for student, old in ledger.students.items():
        if (person := by_key.get((old.lms, old.person.key))) and person not in ids:
            ids[person] = student
        else:
            unmatched[student] = old
    for student, old in unmatched.items():  # known until now by another kind of id
        same = directory.with_id(old.person.login or old.person.email)
        if not same and old.lms == "plain":
            same = [p for p in directory.mentioned_in(old.person.key) if p != Person(p.key)]
        if len(same) == 1:
            ids.setdefault(same[0], student)
    taken = {student.casefold() for student in ledger.students}
    for record in records:
        person = record.person
        if person not in ids:
            ids[person] = _new_id(record, taken)
        kept = ledger.students.setdefault(ids[person], record)
        # A download with no roster knows less of a student than an earlier roster did.
        if person.email or person.number or person.key != kept.person.key:
            kept.person, kept.lms = person, record.lms
    return ids


def _new_id(record: Record, taken: set[str]) -> str:
    person = record.person
    fallback = f"{person.name}-{person.key}".replace(" ", "-")
    wanted = person.key if record.lms == "plain" else person.login or person.email or fallback
    # nbgrader puts ids into paths, glob patterns and addresses.
    stem = re.sub(r"[^\w .@-]+", "_", wanted)[-MAX_ID_LENGTH:].strip(" .-") or "student"
    student, copy = stem, 1
    while student.casefold() in taken:  # some file systems ignore case
        copy += 1
        student = f"{stem}-{copy}"
    taken.add(student.casefold())
    return student
