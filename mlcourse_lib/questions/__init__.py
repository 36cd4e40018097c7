"""The question bank: what an author needs to write a question, and a student to practise."""

from mlcourse_lib.questions.model import Choice, Number, Picture, Problem, Question, drawn, require
from mlcourse_lib.questions.practice import quiz, revise
from mlcourse_lib.questions.writing import bracket, pick, show, table, vector

__all__ = [
    "Choice",
    "Number",
    "Picture",
    "Problem",
    "Question",
    "bracket",
    "drawn",
    "pick",
    "quiz",
    "require",
    "revise",
    "show",
    "table",
    "vector",
]
