"""Serves the marking page to this machine alone, and saves what it sends."""

import os
import secrets
import threading
import zlib
from socketserver import ThreadingMixIn
from typing import Annotated, Any
from urllib.parse import parse_qs
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer

import msgspec

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.assignment.source import load_assignment
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.present.marking.answers import PageFiles
from mlcourse_lib.grading.present.marking.page import MarkingPage, mark_data
from mlcourse_lib.grading.present.marking.sharing import LARGEST_MARKS_FILE, read_marks
from mlcourse_lib.grading.present.pictures import read_content
from mlcourse_lib.grading.record.hand_marks import HandMarks
from mlcourse_lib.grading.record.mark_scheme import MOST_ITEMS
from mlcourse_lib.grading.record.rubrics import Rubric, update_rubrics

HOST = "127.0.0.1"
PORTS = range(20_000, 30_000)


class EditedItem(msgspec.Struct):
    """A rubric item in the page's editor. A new item has no id yet."""

    id: int | None
    points: Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)]
    text: str


class RubricEdit(msgspec.Struct):
    """A request to replace a question's items, if they are still as they were `before`."""

    question: str
    before: list[EditedItem]
    items: list[EditedItem]


class MarkingServer(ThreadingMixIn, WSGIServer):
    """The local web server behind `mlcourse mark`. Every request needs its token."""

    daemon_threads = True
    _has_built_page = False
    allow_reuse_address = os.name != "nt"  # where it would let two servers share a port

    def __init__(
        self, course: Course, name: str, marker: str, port: int | None, student: str | None = None
    ) -> None:
        self._course, self._name, self._marker, self._student = course, name, marker, student
        self._files, self._one_request = PageFiles(), threading.Lock()
        # The token and the port outlast the server, so that an open tab works after a restart.
        secret = course.root / "grading" / "marking.token"
        secret.touch(mode=0o600)
        self.token = secret.read_text("ascii").strip() or secrets.token_urlsafe(24)
        secret.write_text(self.token, "ascii")
        usual = PORTS[zlib.crc32(f"{course.root} {name}{student or ''}".encode()) % len(PORTS)]
        try:
            super().__init__((HOST, usual if port is None else port), _QuietHandler)
        except OSError as error:
            if port is not None:
                raise CourseError(f"Port {port} cannot be used: {error.strerror}.") from None
            super().__init__((HOST, 0), _QuietHandler)
        self.url = f"http://{HOST}:{self.server_port}/?token={self.token}"
        self.set_app(self._respond)

    def _respond(self, request: dict[str, Any], start_response: Any) -> list[bytes]:
        """The WSGI application: checks the token, and sends the reply or a plain-text error."""
        token = parse_qs(request["QUERY_STRING"]).get("token", [""])[0]
        path, kind = request["PATH_INFO"].removeprefix("/"), "text/plain; charset=utf-8"
        status, content = "403 Forbidden", b"Open the address that `mlcourse mark` printed."
        if secrets.compare_digest(token.encode(), self.token.encode()):
            try:
                status, (kind, content) = "200 OK", self._reply(path, request)
            except (CourseError, OSError, ValueError, msgspec.DecodeError) as error:
                status, content = "409 Conflict", str(error).encode()
        headers = {"Content-Type": kind, "X-Content-Type-Options": "nosniff"}
        headers["Cache-Control"] = "no-store"
        if path in self._files.found and status == "200 OK":
            headers["Cache-Control"] = "private, max-age=300"
            # A student's SVG, opened in a tab of its own, must not run a script.
            headers["Content-Security-Policy"] = "sandbox; default-src 'none'"
        start_response(status, list(headers.items()))
        return [content]

    def _reply(self, path: str, request: dict[str, Any]) -> tuple[str, bytes]:
        """Returns the media type and content of a file, of the page, or of the reply to a POST."""
        course, name = self._course, self._name
        if path.startswith("file-") and not self._has_built_page:  # a tab from before a restart
            self._reply("", request)
        if file := self._files.found.get(path):
            return file[0], read_content(file[1])
        posts = {"marks": self._save_marks, "rubric": self._save_rubric, "state": self._state}
        size = int(request.get("CONTENT_LENGTH") or 0)
        if path not in ("", *posts) or not 0 <= size <= LARGEST_MARKS_FILE:
            raise CourseError("There is no such page, or the request is too large.")
        body = request["wsgi.input"].read(size)
        with self._one_request, course.lock(), course.gradebook() as gradebook:
            if path:
                reply = posts[path](HandMarks(gradebook, name), body)
                gradebook.db.commit()
                return "application/json", msgspec.json.encode(reply)
            update_rubrics(gradebook, load_assignment(course, name))
            page = MarkingPage(course, name, self._student)
            html = page.html(page.marks, self._files, self.token, marker=self._marker)
        self._has_built_page = True
        return "text/html; charset=utf-8", html.encode()

    def _save_marks(self, hand: HandMarks, body: bytes) -> Any:
        """Applies the page's changes. Returns for each any refusal, and the mark as now stored."""
        replies = []
        for change in read_marks(body, self._name):
            result, stored = hand.apply(change), hand.marks([change.key]).get(change.key)
            # A group whose members now differ is shown member by member, after a reload.
            is_conflict = result.is_conflict and not change.mates
            reply = {"refusal": result.refusal, "is_conflict": is_conflict}
            replies.append(reply | {"stored": stored and mark_data(stored)})
        return replies

    def _state(self, hand: HandMarks, body: bytes) -> Any:
        """Returns the stored marks whose ids are in the request, and every rubric's items."""
        keys, marks = msgspec.json.decode(body, type=list[str]), hand.marks()
        rubrics = {key: _edited_items(rubric) for key, rubric in hand.rubrics.items()}
        return {"marks": {k: mark_data(marks[k]) for k in keys if k in marks}, "rubrics": rubrics}

    def _save_rubric(self, hand: HandMarks, body: bytes) -> Any:
        """Stores an edited rubric, or raises CourseError if the edit is not allowed."""
        edit = msgspec.json.decode(body, type=RubricEdit)
        rubric = hand.rubrics.get(edit.question)
        if not rubric or edit.before != _edited_items(rubric):
            raise CourseError("The rubric has been changed elsewhere. Reload this page.")
        if len(edit.items) > max(MOST_ITEMS, len(rubric.items)):
            raise CourseError(f"The number keys reach {MOST_ITEMS} items.")
        kept = {item.id for item in edit.items}
        if any(item.written and item.id not in kept for item in rubric.items):
            raise CourseError("An item of the notebook's mark scheme is removed in the notebook.")
        rubric.edit([(item.id, item.points, item.text) for item in edit.items])
        return {}


def _edited_items(rubric: Rubric) -> list[EditedItem]:
    """Returns a rubric's items in the form that the page's editor uses."""
    return [EditedItem(item.id, item.points, item.text) for item in rubric.items]


class _QuietHandler(WSGIRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        """Logs nothing, because every address holds the token."""
