"""The import paths of `verification` that files of made-up answers have used since 0.1.0."""
