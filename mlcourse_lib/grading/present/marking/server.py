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
from mlcourse_lib.grading.present.marking.answers import Files
from mlcourse_lib.grading.present.marking.page import Pile, follow_source, standing_of
from mlcourse_lib.grading.present.marking.sharing import LARGEST_MARKS_FILE, read_marks
from mlcourse_lib.grading.present.pictures import read
from mlcourse_lib.grading.record.hand_marks import HandMarks
from mlcourse_lib.grading.record.rubric import MOST_ITEMS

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

    def __init__(self, course: Course, name: str, marker: str, port: int | None = None) -> None:
        self._course, self._name, self._marker = course, name, marker
        self._files, self._turn = Files(), threading.Lock()
        self.token = secrets.token_urlsafe(24)
        # A browser keeps unsaved marks by port, so an assignment comes back on the same one.
        usual = PORTS[zlib.crc32(f"{course.root} {name}".encode()) % len(PORTS)]
        try:
            super().__init__((HOST, usual if port is None else port), _Handler)
        except OSError as error:
            if port is not None:
                raise CourseError(f"Port {port} cannot be used: {error.strerror}.") from None
            super().__init__((HOST, 0), _Handler)

    @property
    def url(self) -> str:
        return f"http://{HOST}:{self.server_address[1]}/?token={self.token}"

    def get(self, path: str) -> Reply | None:
        if file := self._files.found.get(path):
            return file[0], read(file[1])
        if path:
            return None
        with self._turn, self._course.lock():
            follow_source(self._course, self._name)
            pile = Pile(self._course, self._name)
            page = pile.page(pile.entries, self._files, self.token, marker=self._marker)
        return "text/html; charset=utf-8", page.encode()

    def post(self, path: str, body: bytes) -> Reply | None:
        save = {"marks": self._save_marks, "rubric": self._save_rubric}.get(path)
        if save is None:
            return None
        with self._turn, self._course.lock(), self._course.gradebook() as gradebook:
            reply = save(HandMarks(gradebook, self._name), body)
            gradebook.db.commit()
        return "application/json", msgspec.json.encode(reply)

    def _save_marks(self, hand: HandMarks, body: bytes) -> Any:
        changes = read_marks(body, self._name)
        results = hand.apply(changes)
        entries = hand.entries([change.key for change in changes])
        return [
            # A group whose members now differ is shown member by member, after a reload.
            {"refusal": applied.refusal, "is_conflict": applied.is_conflict and not change.mates}
            | (standing_of(entries[change.key]) if change.key in entries else {})
            for change, applied in zip(changes, results, strict=True)
        ]

    def _save_rubric(self, hand: HandMarks, body: bytes) -> Any:
        edit = msgspec.json.decode(body, type=RubricEdit)
        rubric = hand.rubrics.get(edit.question)
        if not rubric or edit.before != [EditedItem(i.id, i.points, i.text) for i in rubric.items]:
            raise CourseError("The rubric has been changed elsewhere. Reload this page.")
        if len(edit.items) > max(MOST_ITEMS, len(rubric.items)):
            raise CourseError(f"The number keys reach {MOST_ITEMS} items.")
        kept = {item.id for item in edit.items}
        if any(item.written and item.id not in kept for item in rubric.items):
            raise CourseError("An item of the notebook's mark scheme is removed in the notebook.")
        rubric.edit([(item.id, item.points, item.text) for item in edit.items])
        return {}


class _Handler(BaseHTTPRequestHandler):
    server: MarkingServer

    def do_GET(self) -> None:
        self._answer(self.server.get)

    def do_POST(self) -> None:
        self._answer(lambda path: self.server.post(path, self._body()))

    def _body(self) -> bytes:
        size = int(self.headers.get("Content-Length", 0))
        if not 0 <= size <= LARGEST_MARKS_FILE:
            raise CourseError("The request is too large.")
        return self.rfile.read(size)

    def _answer(self, handle: Callable[[str], Reply | None]) -> None:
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
        self._send(status, "text/plain; charset=utf-8", words.encode())

    def _send(self, status: int, kind: str, content: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("X-Content-Type-Options", "nosniff")
        is_file = status == 200 and self.path.startswith("/file-")
        self.send_header("Cache-Control", "private, max-age=300" if is_file else "no-store")
        if is_file:  # a student's SVG, opened in a tab of its own, must not run
            self.send_header("Content-Security-Policy", "sandbox; default-src 'none'")
        try:
            self.end_headers()
            self.wfile.write(content)
        except ConnectionError:
            pass  # the page was reloaded, and sends again what it has not heard back on

    def log_message(self, format: str, *args: Any) -> None:
        """Addresses hold the token."""
