"""A small kit for neural networks, with each backward step beside its forward step."""
