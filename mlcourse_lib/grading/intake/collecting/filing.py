"""Files a download's notebooks under grading/submitted/, keeping every version that came in."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from nbgrader.api import Student

from mlcourse_lib import layout
from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.files import write_whole
from mlcourse_lib.grading.intake.collecting import archive
from mlcourse_lib.grading.intake.collecting.choice import candidates, imported_modules, why_none
from mlcourse_lib.grading.intake.collecting.identities import enrol, identify
from mlcourse_lib.grading.intake.collecting.notebooks import Recogniser
from mlcourse_lib.grading.intake.collecting.senders import Sender, find_senders
from mlcourse_lib.grading.intake.collecting.uploads import Upload, digest_of, read_uploads
from mlcourse_lib.grading.intake.ledger import Record, read_ledger, received_folder, write_ledger
from mlcourse_lib.grading.intake.lms.people import Directory
from mlcourse_lib.grading.intake.lms.sheets import Sheet, read_sheet
from mlcourse_lib.grading.intake.lms.times import submission_times
from mlcourse_lib.grading.record.deadlines import TERM_FILE, read_term


@dataclass
class Collected:
    lms: str = ""
    new: int = 0
    replaced: int = 0
    unchanged: int = 0
    missing: list[str] = field(default_factory=list)
    unplaced: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def collect(course: Course, name: str, source: Path, roster: Path | None = None) -> Collected:
    if not layout.released_notebook(course.root, name).exists():
        raise CourseError(f"{name} has not been released. Run `mlcourse release {name}` first.")
    sheet = read_sheet(roster) if roster else None
    with course.lock(), TemporaryDirectory(dir=course.root / "grading") as spool:
        uploads = read_uploads(archive.walk(source), Recogniser(course.root, name), Path(spool))
        if not any(upload.digest and not upload.content.instead for upload in uploads):
            found = f" {why_none(uploads)}" if any(upload.digest for upload in uploads) else ""
            raise CourseError(f"{source} holds no notebook for {name}.{found}")
        return _Filing(course, name, Path(spool)).run(uploads, sheet)


class _Filing:
    def __init__(self, course: Course, name: str, spool: Path) -> None:
        self.course, self.name, self.spool = course, name, spool
        self.term, self.ledger = read_term(course.root), read_ledger(course.root, name)
        self.result = Collected()

    def run(self, uploads: list[Upload], sheet: Sheet | None) -> Collected:
        result, students = self.result, self.ledger.students
        directory = Directory(sheet.people if sheet else [])
        result.lms, senders = find_senders(uploads, directory, self.name)
        known = identify(result.lms, {s.key: s for s in senders.values()}, sheet, self.ledger)
        times = self._times(sheet) if sheet and result.lms == "Moodle" else {}
        ids = enrol(self.ledger, [*known.records.values(), *known.silent])

        sent: dict[str, dict[Upload, Sender]] = defaultdict(dict)
        strays = []
        for upload in uploads:
            sender = senders.get(upload)
            if sender and sender.key in known.records:
                sent[ids[known.records[sender.key].person]][upload] = sender
            elif upload.digest or upload.problem or sender:
                why = known.refused[sender.key] if sender else upload.problem or "names no student"
                strays.append(f"{upload.path} {why}.")
        for student, files in sent.items():
            self._file(student, files, times.get(students[student].person.key))
        result.unplaced += strays
        self.ledger.unplaced = strays

        for key in sorted(known.off_roster):
            result.notes.append(f"{known.records[key].person}: filed, but not found on the roster.")
        listed = set(ids.values())
        for student, record in list(students.items()):
            if (
                record.digest
                or record.problem
                or self.course.submitted(student, self.name).exists()
            ):
                continue
            if sheet and student not in listed:
                del students[student]  # has left the course
            else:
                result.missing.append(str(record.person))
        untimed = [
            student for student in sent if students[student].digest and not students[student].time
        ]
        if untimed and self.name in self.term.due:
            remedy = (
                "Give Moodle's worksheet as --roster"
                if result.lms == "Moodle"
                else f"Give the times of late ones in {TERM_FILE}"
            )
            result.notes.append(
                f"{len(untimed)} came with no time, and count as on time. {remedy}."
            )
        write_ledger(self.course.root, self.name, self.ledger)
        self._register()
        return result

    def _times(self, sheet: Sheet) -> dict[str, datetime]:
        try:
            return submission_times(sheet)
        except CourseError as error:
            if self.name in self.term.due:
                raise
            self.result.notes.append(f"Times of submission were not read. {error}")
            return {}

    def _file(self, student: str, sent: dict[Upload, Sender], time: datetime | None) -> None:
        record, result = self.ledger.students[student], self.result
        notebooks = candidates(sent, self.term)
        if not notebooks:
            why = why_none(list(sent))
            record.problem = "" if record.digest else why
            kept = " The notebook collected before still counts." if record.digest else ""
            result.unplaced.append(f"{record.person}: {why}{kept}")
            return
        for upload in notebooks:
            self._keep(student, upload.parts[-1], (self.spool / upload.digest).read_bytes())
        chosen, sender = notebooks[0], sent[notebooks[0]]
        time = sender.time or time
        target = self.course.submitted(student, self.name) / f"{self.name}.ipynb"
        if chosen.digest == record.digest and target.exists():
            result.unchanged += 1  # and if the instructor has mended the file, it stays mended
        elif target.exists() and self._is_older(record, chosen, sender, time):
            result.unchanged += 1
            result.notes.append(
                f"{record.person}: a later notebook was collected before, and stays."
            )
            return
        else:
            if target.exists():
                self._keep(student, target.name, target.read_bytes())
                result.replaced += 1
            else:
                result.new += 1
            write_whole(target, (self.spool / chosen.digest).read_bytes())
            record.time = ""
        for file, module in imported_modules(chosen, target.read_bytes(), sent, self.term).items():
            write_whole(target.with_name(file), (self.spool / module.module_digest).read_bytes())
        seen = {*record.earlier, record.digest, *(upload.digest for upload in notebooks)}
        record.digest, record.earlier = chosen.digest, sorted(seen - {"", chosen.digest})
        record.problem, record.marked_late = "", sender.marked_late
        record.attachment = sender.attachment or record.attachment
        record.reply_prefix = sender.reply_prefix or record.reply_prefix
        record.time = time.isoformat() if time else record.time
        stamp = target.with_name("timestamp.txt")
        if record.time:
            utc = self.term.utc(datetime.fromisoformat(record.time))
            write_whole(stamp, f"{utc:%Y-%m-%d %H:%M:%S.%f} UTC".encode())
        else:
            stamp.unlink(missing_ok=True)
        self._remark(record, chosen, sent, len({upload.digest for upload in notebooks}))

    def _is_older(
        self, record: Record, upload: Upload, sender: Sender, time: datetime | None
    ) -> bool:
        """Whether this comes from an earlier download than the notebook that is filed."""
        if time and record.time:
            this, filed = self.term.utc(time), self.term.utc(datetime.fromisoformat(record.time))
            if this != filed:
                return this < filed
        if sender.attachment and record.attachment:
            return sender.attachment < record.attachment
        return upload.digest in record.earlier

    def _remark(
        self, record: Record, chosen: Upload, sent: dict[Upload, Sender], versions: int
    ) -> None:
        remarks = []
        if versions > 1:
            remarks.append(f"of {versions} notebooks, {chosen.parts[-1]} counts")
        time = sent[chosen].time
        if time and any(sender.time and sender.time > time for sender in sent.values()):
            remarks.append("the last attempt holds no notebook for this assignment")
        if not chosen.content.readable:
            remarks.append(f"{chosen.parts[-1]} is damaged")
        elif not chosen.content.ours:
            remarks.append(f"{chosen.parts[-1]} does not look like this assignment")
        if remarks:
            self.result.notes.append(f"{record.person}: {'; '.join(remarks)}.")

    def _keep(self, student: str, file: str, data: bytes) -> None:
        folder = received_folder(self.course.root, self.name) / student
        ending = f"-{digest_of(data)}.ipynb"
        if not any(folder.glob(f"*{ending}")):
            stem = re.sub(r"\W+", "-", file.rpartition(".")[0])[-60:].strip("-")
            write_whole(folder / f"{stem}{ending}", data)

    def _register(self) -> None:
        """Names for Formgrader to show."""
        with self.course.gradebook() as gradebook:
            rows = {row.id: row for row in gradebook.db.query(Student)}
            for student, record in self.ledger.students.items():
                row, person = rows.get(student) or Student(id=student), record.person
                if record.lms == "Canvas" and ", " in person.name:
                    row.last_name, _, row.first_name = person.name.partition(", ")
                elif person.name:
                    row.first_name, _, row.last_name = person.name.rpartition(" ")
                row.email = person.email or row.email
                gradebook.db.add(row)
            gradebook.db.commit()
