from typing import Annotated

import typer


def release(
    name: Annotated[str | None, typer.Argument(help="The assignment. All, if left out.")] = None,
) -> None:
    """Make the students' notebook in exercises/ from solutions/, and update the gradebook."""
    from mlcourse_lib import layout
    from mlcourse_lib.errors import CourseError
    from mlcourse_lib.grading import releasing
    from mlcourse_lib.grading.course import open_course
    from mlcourse_lib.grading.files import write_whole
    from mlcourse_lib.grading.terminal import show_list
    from mlcourse_lib.publish import git_merge
    from mlcourse_lib.publish.glossary import GLOSSARY_FILE, course_glossary
    from mlcourse_lib.publish.lesson_faults import (
        left_out_with_sections,
        lesson_faults,
        links_to_deleted_lessons,
    )

    root = layout.find_root("solutions")
    names = layout.assignment_names(root)
    if not names:
        raise CourseError("There is no assignment to release: each is a folder in solutions/.")
    chosen = [layout.resolve_name(name, names)] if name else names
    results, backup = releasing.release(open_course(root), chosen)
    for result in results:
        typer.echo(f"Released exercises/{result.name}/, worth {result.points:g} points.")
        if result.graded_before:
            typer.echo(
                f"  {result.graded_before} were graded before, and keep their manual marks. "
                f"If a test has changed, run `{layout.command('grade', result.name)}` again."
            )
        for note in result.notes:
            typer.secho(f"  {note}", fg="yellow")
    if backup:
        typer.echo(f"The gradebook as it was: {backup.relative_to(root.resolve())}")
    lessons = chosen if name else sorted({*names, *layout.lesson_names(root)})
    show_list("Faults in the lessons", list(lesson_faults(root, lessons)))
    show_list("Broken links", list(links_to_deleted_lessons(root, lessons)))
    left_out = list(left_out_with_sections(root, lessons))
    show_list("Left out, as expected if you cut their sections", left_out, "cyan")
    if (root / GLOSSARY_FILE).is_file():
        write_whole(root / GLOSSARY_FILE, course_glossary(root).encode())
    if git_merge.register(root):
        typer.echo("From now on, `git pull` merges the notebooks of this clone cell by cell.")
