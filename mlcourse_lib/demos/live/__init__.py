"""The live figure: matplotlib artists in the kernel, drawn on a canvas in the browser."""
