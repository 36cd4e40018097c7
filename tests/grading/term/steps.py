"""An instructor's steps, in the current folder, and the files that they get from an LMS."""

import csv
import io
import zipfile
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path

from mlcourse_lib.grading.batch import grade_class
from mlcourse_lib.grading.intake.collecting.collect import collect
from mlcourse_lib.grading.present.exporting.grades import export_grades
from mlcourse_lib.grading.record.class_grades import read_class_grades
from tests.grading.term.tiny import NAME, rows_by

ON_TIME, DAY_LATE = "Monday, 1 February 2027, 9:00 PM", "Tuesday, 2 February 2027, 9:00 AM"
DOWNLOADS = count()
TERM = f"""timezone = "Europe/London"
due.{NAME} = "2027-02-01 23:59"
late.percent_per_day = 10
"""


def saved(path, content):
    Path(path).write_bytes(content.encode() if isinstance(content, str) else content)
    return Path(path)


def downloaded(files):
    """A zip whose files are dated by the download, as an LMS dates them. Each is newer."""
    packed, date = io.BytesIO(), datetime(2027, 1, 1) + timedelta(minutes=next(DOWNLOADS))
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name, date.timetuple()[:6]), data)
    return packed.getvalue()


def take(course, files, roster=None, name=NAME, **options):
    download = saved("download.zip", downloaded(files)) if files else None
    return collect(course, name, download, roster and saved("roster.csv", roster), **options)


def kept(course):
    return {path.read_bytes() for path in (course.root / "grading/received" / NAME).glob("*/*")}


def standings(course, name=NAME):
    return {standing.student: standing for standing in read_class_grades(course, name).students}


def scores(course, name=NAME):
    """After grading."""
    grade_class(course, name, jobs=1)
    return {student: standing.score for student, standing in standings(course, name).items()}


def exported(course):
    export_grades(course, NAME, Path("out.csv"))
    return rows_by("student_id", Path("out.csv").read_bytes())


def filled(course, sheet, **options):
    done = export_grades(course, NAME, Path("out.csv"), saved("in.csv", sheet), **options)
    return done, Path("out.csv").read_bytes()


def moodle(name, key, file="hw.ipynb"):
    return f"{name}_{key}_assignsubmission_file/{file}"


def worksheet(*rows):
    """Each row is a participant's id, name and time, and perhaps more cells by their titles."""
    more = [row[3] if len(row) > 3 else {} for row in rows]
    titles = list(dict.fromkeys(title for cells in more for title in cells))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(
        ["Identifier", "Full name", "Email address", *titles, "Grade", "Maximum Grade"]
        + ["Last modified (submission)", "Last modified (grade)", "Feedback comments"]
    )
    for (key, name, time, *_), cells in zip(rows, more, strict=True):
        own = [cells.get(title, "") for title in titles]
        email = f"{name.split()[0].lower()}@x.edu"
        writer.writerow([f"Participant {key}", name, email, *own, "", "100.00", time, "-", ""])
    return text.getvalue()
