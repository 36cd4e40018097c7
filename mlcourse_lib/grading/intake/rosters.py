"""Adds a roster to the ledger, and decides which students each attempt belongs to."""

import re
from collections import defaultdict
from datetime import datetime

from mlcourse_lib import layout
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.intake.classlist import ClassList
from mlcourse_lib.grading.intake.ledger import Ledger, RosterEntry, digest_of
from mlcourse_lib.grading.intake.lms.sheets import Sheet
from mlcourse_lib.grading.intake.people import (
    ANONYMOUS,
    BY_HAND,
    Person,
    is_folder_of,
    letters_of,
    words,
)
from mlcourse_lib.grading.intake.term import TermSettings
from mlcourse_lib.grading.intake.times import UnclearTime, is_day_first, read_time

DRAFT = re.compile(r"\b(draft|entwurf|brouillon|borrador|bozza|concept|rascunho|utkast)\b", re.I)
# In any language, as in "Submitted - Extension granted until: Monday, 1 February 2027, 9:00 PM".
EXTENSION = re.compile(r"(?:^| - )[^\d:：]+[:：] ?((?=.*?20\d\d).*?\d[:.]\d\d.*?)(?= - |$)")


def refuse_another_class(sheet: Sheet, students: ClassList) -> None:
    """Raises if at most half of the students are common to a roster and grading/."""
    known = [
        s for s in students.students.values() if s.is_listed or s.ids or "Canvas" in s.accounts
    ]
    if not known:
        return
    by_id = [same for same, weak in students.match(sheet.people).values() if same and not weak]
    # Two rosters of one class may have no kind of id in common, or under blind marking no names.
    by_name = [p for p in sheet.people if students.find(p.name) or not (p.name or p.ids)]
    if 2 * (shared := max(len(by_id), len(by_name))) <= min(len(known), len(sheet.people)):
        raise CourseError(
            f"Only {shared} of the {len(sheet.people)} students in {sheet.table.path} "
            f"are among the {len(known)} in grading/. If that holds an earlier class, put it away "
            f"with `{layout.command('new-term')}`. If this is one more section of the same class, "
            "collect with --same-class."
        )


def refuse_another_worksheet(sheet: Sheet, people: list[Person]) -> None:
    """Raises if a grade file has none of the `people` who came from its own LMS."""
    own = [person for person in people if person.lms == sheet.lms]
    rows = {person.key.casefold(): person for person in sheet.people}
    groups = {letters_of(row[sheet.group_column]) for row, _ in sheet.students} - {""}
    if own and not any(p.key.casefold() in rows or letters_of(p.name) in groups for p in own):
        raise CourseError(
            f"Nobody whose work this is stands in {sheet.table.path}. Is that file from another "
            "course, or (in Moodle, where ids change each time) from another assignment?"
        )


def add_roster(
    sheet: Sheet,
    ledger: Ledger,
    students: ClassList,
    name: str,
    term: TermSettings,
    is_groups: bool,
) -> list[str]:
    """Records a roster's students, groups, times, extensions and drafts in the ledger.

    An unclear time is refused if lateness matters. Otherwise a note on it is returned.
    """
    worksheet, unread = digest_of(sheet.table.text), []
    ids = students.enrol(sheet.people, listed=True)
    for entry in ledger.listings.values() if is_groups else ():
        entry.group = ""  # two files may well use one name for different groups
    dated = (sheet.time_column, sheet.due_column)
    day_first = is_day_first(row[column] for row, _ in sheet.students for column in dated)

    def parse_time(text: str, line: int, is_due: bool = False) -> list[datetime]:
        """Returns the time in a cell as a list of one, or an empty list if there is none."""
        try:
            return [read_time(text, term.zone, day_first, is_due)] if re.search(r"\d", text) else []
        except UnclearTime as error:
            fault = (
                f"{sheet.table.path}, line {line}: {error} Or use the file as it was downloaded."
            )
            if name in term.due or str(term.policy):
                raise CourseError(fault) from None
            unread.append(f"Times of submission were not read. {fault}")
            return []

    for row, person in sheet.students:
        entry = ledger.listings.setdefault(" ".join(person.account(name)), RosterEntry(person))
        entry.student = ids[person]
        # A plain roster's groups are as likely to be tutorial groups.
        if sheet.group_column is not None and (is_groups or sheet.lms != "plain"):
            entry.group = row[sheet.group_column]
        for time in parse_time(row[sheet.time_column], row.line):
            entry.times[worksheet] = time
        cells = [row[column] for column in sheet.status_columns if row[column] != person.name]
        texts = [row[sheet.due_column], *(t for cell in cells for t in EXTENSION.findall(cell))]
        dues = [due for text in texts for due in parse_time(text, row.line, is_due=True)]
        entry.due = max(filter(None, [entry.due, *dues]), key=term.local, default=None)
        if any(DRAFT.match(cell) for cell in cells) and worksheet not in entry.drafts:
            entry.drafts.append(worksheet)
    return unread[:1]


def group_members(ledger: Ledger, students: ClassList) -> dict[str, list[str]]:
    """Returns the ids of the members of each group that hands in together."""
    folders = {
        letters_of(a.sender.name) for a in ledger.attempts.values() if a.sender.lms == "Moodle"
    }
    members = defaultdict(set)
    titles: dict[str, str] = {}  # a typed list may have both Owls and owls
    for entry in ledger.listings.values():
        # Moodle also writes "Default group" or an excuse there, for those who have none.
        if entry.group and (entry.person.lms != "Moodle" or letters_of(entry.group) in folders):
            title = titles.setdefault(" ".join(words(entry.group)) or entry.group, entry.group)
            members[title].add(students[entry.student].id)
    return {group: sorted(ids) for group, ids in members.items()}


def assign_students(ledger: Ledger, students: ClassList, name: str) -> None:
    """Sets every attempt's `students`, or why it has none, from all that is now known."""
    members = group_members(ledger, students)
    by_letters = defaultdict(list)  # an LMS drops some characters from a folder's name
    for group in members:
        by_letters[letters_of(group)].append(group)
    mates = {student: ids for ids in members.values() for student in ids}
    owners: dict[Person, list[str] | str] = {}
    unknown = []
    for sender in sorted({a.sender for a in ledger.attempts.values()}, key=repr):
        entry = ledger.listings.get(" ".join(sender.account(name)))
        folder = (sender.name or sender.key) if sender.lms in ("Moodle", BY_HAND) else ""
        if groups := folder and by_letters[letters_of(folder)]:
            groups = [group for group in groups if words(group) == words(folder)] or groups
            owners[sender] = (
                f"could be from {' or '.join(groups)}" if groups[1:] else members[groups[0]]
            )
        elif entry and sender.lms == "Moodle" and not is_folder_of(sender.name, entry.person.name):
            owners[sender] = (
                f"is not from participant {sender.key}, who is {entry.person.name}. If it is a "
                "group's, give a worksheet with the column Group"
            )
        elif entry:
            owners[sender] = [entry.student]
        elif sender.lms != BY_HAND:
            unknown.append(sender)
    # One Blackboard student may come with a receipt's name, and without.
    first = {sender.account(name): sender for sender in unknown}
    ids = students.enrol(first.values())
    owners |= {sender: [ids[first[sender.account(name)]]] for sender in unknown}

    has_roster = any(student.is_listed for student in students.students.values())
    for attempt in sorted(ledger.attempts.values(), key=lambda attempt: attempt.sender.key):
        sender = attempt.sender
        if sender not in owners:
            owners[sender] = _owners_of_label(sender.key, students, has_roster)
    # Once the marking is over, Canvas names the same uploads after their students.
    uploads = {a.attachment: a.sender for a in ledger.attempts.values() if a.sender.lms == "Canvas"}
    for attempt in ledger.attempts.values():
        if attempt.sender.lms == ANONYMOUS and (attempt.attachment or None) in uploads:
            students.merge(*owners[attempt.sender], *owners[uploads[attempt.attachment]])
    for attempt in ledger.attempts.values():
        owner = owners[attempt.sender]
        if isinstance(owner, str):
            attempt.students, attempt.unplaced = [], owner
        else:
            own = [students[student].id for student in owner]
            attempt.students = sorted({mate for one in own for mate in mates.get(one, [one])})
            attempt.unplaced = ""


def _owners_of_label(label: str, students: ClassList, has_roster: bool) -> list[str] | str:
    """Returns the id of the student whom a folder's name means, in a list, or why there is none."""
    if not label:
        return "names no student"
    found = students.find(label)
    if len(found) > 1:
        return f"could be from {' or '.join(map(str, found[:6]))}"
    if found or not has_roster:
        return [(found[0] if found else students.enrol_label(label)).id]
    return f"names nobody on the roster.{students.suggest(label)}"
