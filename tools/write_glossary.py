"""Writes course/glossary.md from the lessons' lists of terms."""

from pathlib import Path

from mlcourse_lib.publish.glossary import GLOSSARY_FILE, course_glossary

ROOT = Path(__file__).parents[1]

if __name__ == "__main__":
    (ROOT / GLOSSARY_FILE).write_text(course_glossary(ROOT), encoding="utf-8")
