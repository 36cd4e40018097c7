from pathlib import Path
from typing import Annotated

import typer


def handout(
    weeks: Annotated[
        list[str] | None,
        typer.Argument(help="Such as 00 01. Default: all, but for assignments that you added."),
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The zip to write.", dir_okay=False)
    ] = Path("handout.zip"),
    also: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Include this assignment of your own. May be repeated."),
    ] = None,
    colab: Annotated[
        bool, typer.Option("--colab", help="Also write notebooks that set themselves up on Colab.")
    ] = False,
    address: Annotated[
        str | None,
        typer.Option(
            metavar="URL_OR_PATH",
            help="Where those find the zip. Default: they ask the student to upload it.",
        ),
    ] = None,
) -> None:
    """Pack the students' zip: lessons, exercises, their manual and the library. No solutions."""
    from mlcourse_lib import layout
    from mlcourse_lib.grading.terminal import show_list
    from mlcourse_lib.publish.handout.bundle import added_assignments, make_handout, write_handout
    from mlcourse_lib.publish.handout.colab import write_colab_notebooks
    from mlcourse_lib.publish.lesson_faults import left_out_with_sections, lesson_faults

    root = layout.find_root("solutions")
    known = sorted({*layout.lesson_names(root), *layout.assignment_names(root)})
    chosen = {layout.resolve_name(week, known) for week in [*(weeks or []), *(also or [])]}
    left_out = [] if weeks else [name for name in added_assignments(root) if name not in chosen]
    names = [name for name in known if name in chosen or not (weeks or name in left_out)]
    made = make_handout(root, names)
    write_handout(made.edition, output)
    typer.echo(f"Wrote {output} ({output.stat().st_size / 1e6:.1f} MB): {', '.join(names)}")
    if colab or address:
        folder = output.with_name(f"{output.stem}-colab")
        write_colab_notebooks(made.edition, address or output.name, folder)
        how = f"Put {output.name} at {address}" if address else f"They will ask for {output.name}"
        typer.echo(f"Wrote the notebooks for Colab in {folder}. {how}")
    show_list(
        "Left out, because you added it",
        [f"{name}: to include it, add {layout.pasteable('--also', name)}" for name in left_out],
    )
    show_list("Broken links and references", made.broken_links)
    show_list("Faults in the lessons", list(lesson_faults(root, names)))
    cut = list(left_out_with_sections(root, names))
    show_list("Left out, as expected if you cut their sections", cut, "cyan")
