"""Two steps of nbgrader's exchange, fitted to this course's folders."""

from contextlib import suppress
from pathlib import Path

from nbgrader.exchange.default import ExchangeFetchAssignment, ExchangeReleaseFeedback


class FetchAssignment(ExchangeFetchAssignment):
    """nbgrader's fetch, with working links to the lessons."""

    def copy_files(self) -> None:
        """Fetches an assignment, and links grading/course so that its links to the lesson work."""
        super().copy_files()
        root = Path(self.coursedir.root)
        is_ours = Path(self.dest_path).parent == root / "grading" / "fetched"
        if is_ours and (root / "course").is_dir():
            with suppress(FileExistsError):
                (root / "grading" / "course").symlink_to("../course", target_is_directory=True)


class ReleaseFeedback(ExchangeReleaseFeedback):
    """nbgrader's release of feedback, for a class that partly used an LMS."""

    def copy_files(self) -> None:
        """Releases feedback to those who handed in through the exchange, and warns of others."""
        course, name = self.coursedir, self.coursedir.assignment_id
        folder = Path(course.root, course.feedback_directory)
        pages = list(folder.glob(f"{course.student_id or '*'}/{name}/*.html"))
        students = {page.parents[1].name for page in pages}
        outside = {
            s for s in students if not (folder / s / name / "submission_secret.txt").exists()
        }
        remedy = f"Return theirs through the LMS: `mlcourse export {name} -o FILE --feedback ZIP`."
        if outside and outside == students:
            self.fail(f"Nothing was released: no one handed in through the exchange. {remedy}")
        if outside:
            self.log.warning("%d did not hand in through the exchange. %s", len(outside), remedy)
        excluded = course.student_id_exclude
        course.student_id_exclude = ",".join([excluded, *outside])
        try:
            super().copy_files()
        finally:
            course.student_id_exclude = excluded
