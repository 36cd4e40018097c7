import typer


def new_term() -> None:
    """Put the class away in grading/archive/. The time zone and the late policy stay."""
    from mlcourse_lib import layout
    from mlcourse_lib.grading.archiving import archive_class
    from mlcourse_lib.grading.course import open_course

    course = open_course(layout.find_root("solutions"))
    archive = archive_class(course)
    typer.echo(
        f"The class, with its work and its grades, is in {archive.relative_to(course.root)}."
    )
    typer.echo(f"Next: set the due dates in grading/term.toml, then {layout.command('release')}")
