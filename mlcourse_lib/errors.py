"""The error that commands show as a message, with no traceback."""


class CourseError(Exception):
    """Something that the user can put right. The message says what, and how."""
