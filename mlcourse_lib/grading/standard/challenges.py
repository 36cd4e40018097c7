from mlcourse_lib.grading.verification.challenges import lands

__all__ = ["lands"]
