"""Serves the marking page to this machine alone, and saves what it sends."""

import os
import secrets
import threading
import zlib
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Annotated, Any
from urllib.parse import parse_qs, urlsplit

import msgspec

from mlcourse_lib.errors import CourseError
from mlcourse_lib.grading.course import Course
from mlcourse_lib.grading.present.marking.answers import PageFiles
from mlcourse_lib.grading.present.marking.page import MarkingPage, mark_data, update_rubrics
from mlcourse_lib.grading.present.marking.sharing import LARGEST_MARKS_FILE, read_marks
from mlcourse_lib.grading.present.pictures import read_content
from mlcourse_lib.grading.record.hand_marks import HandMarks
from mlcourse_lib.grading.record.rubric import MOST_ITEMS
from mlcourse_lib.grading.record.rubric_store import Rubric

HOST = "127.0.0.1"
PORTS = range(20_000, 30_000)
Reply = tuple[str, bytes]


class EditedItem(msgspec.Struct):
    id: int | None
    points: Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)]
    text: str


class RubricEdit(msgspec.Struct):
    question: str
    before: list[EditedItem]
    items: list[EditedItem]


class MarkingServer(ThreadingTCPServer):
    daemon_threads = True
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
            super().__init__((HOST, usual if port is None else port), _Handler)
        except OSError as error:
            if port is not None:
                raise CourseError(f"Port {port} cannot be used: {error.strerror}.") from None
            super().__init__((HOST, 0), _Handler)

    @property
    def url(self) -> str:
        """The page's address, with the token."""
        return f"http://{HOST}:{self.server_address[1]}/?token={self.token}"

    def get(self, path: str) -> Reply | None:
        """Returns the media type and content of the page or of one of its files, or None."""
        if file := self._files.found.get(path):
            return file[0], read_content(file[1])
        if path:
            return None
        with self._one_request, self._course.lock():
            update_rubrics(self._course, self._name)
            page = MarkingPage(self._course, self._name, self._student)
            html = page.html(page.marks, self._files, self.token, marker=self._marker)
        return "text/html; charset=utf-8", html.encode()

    def post(self, path: str, body: bytes) -> Reply | None:
        """Handles a request in one transaction. Returns JSON, or None for a bad path."""
        handlers = {"marks": self._save_marks, "rubric": self._save_rubric, "state": self._state}
        if path not in handlers:
            return None
        with self._one_request, self._course.lock(), self._course.gradebook() as gradebook:
            reply = handlers[path](HandMarks(gradebook, self._name), body)
            gradebook.db.commit()
        return "application/json", msgspec.json.encode(reply)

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


class _Handler(BaseHTTPRequestHandler):
    server: MarkingServer

    def do_GET(self) -> None:
        """Sends the page or a file."""
        self._respond(self.server.get)

    def do_POST(self) -> None:
        """Handles a request that saves or reads marks."""
        self._respond(lambda path: self.server.post(path, self._body()))

    def _body(self) -> bytes:
        """Reads the request's body, unless it is too large."""
        size = int(self.headers.get("Content-Length", 0))
        if not 0 <= size <= LARGEST_MARKS_FILE:
            raise CourseError("The request is too large.")
        return self.rfile.read(size)

    def _respond(self, handle: Callable[[str], Reply | None]) -> None:
        """Checks the token, calls `handle` with the path, and sends its reply or its error."""
        address = urlsplit(self.path)
        token = parse_qs(address.query).get("token", [""])[0]
        if not secrets.compare_digest(token.encode(), self.server.token.encode()):
            return self._refuse(
                403, "Open the address that `mlcourse mark` printed, with its token."
            )
        try:
            reply = handle(address.path.removeprefix("/"))
        except (CourseError, OSError, ValueError, msgspec.DecodeError) as error:
            return self._refuse(409, str(error))
        return self._send(200, *reply) if reply else self._refuse(404, "There is no such page.")

    def _refuse(self, status: int, words: str) -> None:
        """Sends an error status with a plain-text message."""
        self._send(status, "text/plain; charset=utf-8", words.encode())

    def _send(self, status: int, kind: str, content: bytes) -> None:
        """Sends a response. Only a student's files may be cached."""
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("X-Content-Type-Options", "nosniff")
        is_file = status == 200 and self.path.startswith("/file-")
        self.send_header("Cache-Control", "private, max-age=300" if is_file else "no-store")
        if is_file:  # a student's SVG, opened in a tab of its own, must not run a script
            self.send_header("Content-Security-Policy", "sandbox; default-src 'none'")
        try:
            self.end_headers()
            self.wfile.write(content)
        except ConnectionError:
            pass  # the page was reloaded, and sends again what it has not heard back on

    def log_message(self, format: str, *args: Any) -> None:
        """Logs nothing, because every address holds the token."""
