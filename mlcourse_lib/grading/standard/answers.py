from mlcourse_lib.grading.verification.answers import equivalent, expect, right, slip, wrong

__all__ = ["equivalent", "expect", "right", "slip", "wrong"]
