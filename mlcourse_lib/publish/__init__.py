"""The course as others receive it: a student folder, a handout, slides, a static site."""
