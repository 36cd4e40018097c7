"""A new instructor's usual mistakes get a message that says what to do."""

import pytest

from mlcourse_lib.errors import CourseError
from tests.grading.term.steps import take
from tests.grading.term.tiny import NAME, work

WORKSHEET = "Identifier,Full name,Grade,Maximum Grade\nParticipant 5,Ann Test,,10\n"


def test_the_grade_file_is_given_in_place_of_the_submissions(course, mlcourse):
    (course.root / "lms.csv").write_text(WORKSHEET, encoding="utf-8")
    with pytest.raises(CourseError, match="put --roster before the grade file"):
        mlcourse("collect", NAME, "lms.csv")


def test_an_extension_is_written_under_a_heading_that_is_still_a_comment(course, mlcourse):
    term = f'[late]\n# [extensions.{NAME}]\n"ann@example.edu" = "2 days"\n'
    (course.root / "grading" / "term.toml").write_text(term, encoding="utf-8")
    with pytest.raises(CourseError, match="remove the # before that heading"):
        mlcourse("release", NAME)


def test_the_grades_are_exported_before_the_marking(course, mlcourse):
    take(course, {"Ann Test_5_assignsubmission_file/a.ipynb": work(course, essay="It just does.")})
    assert f"Next: mlcourse mark {NAME}" in mlcourse("grade", NAME)
    (course.root / "lms.csv").write_text(WORKSHEET, encoding="utf-8")
    told = mlcourse("export", NAME, "--into", "lms.csv", "-o", "upload.csv")
    assert "nothing to upload" in told and "Upload the worksheet" not in told
