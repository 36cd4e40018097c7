from pathlib import Path
from typing import Annotated

import typer


def solutions(
    name: Annotated[str, typer.Argument(help="The assignment, such as 01.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The HTML file to write.", dir_okay=False)
    ],
) -> None:
    """Write the worked solutions as one page, to publish after the deadline."""
    from mlcourse_lib import layout
    from mlcourse_lib.grading.assignment.source import load_assignment
    from mlcourse_lib.grading.course import open_course
    from mlcourse_lib.grading.files import write_whole
    from mlcourse_lib.publish.worked_solutions import solutions_page

    root = layout.find_root("solutions")
    layout.refuse_course_folders(root, output)
    name = layout.resolve_name(name, layout.assignment_names(root))
    write_whole(output, solutions_page(load_assignment(open_course(root), name)).encode())
    typer.echo(f"Wrote {output}. It has no hidden test or rubric. Publish it after the deadline.")
