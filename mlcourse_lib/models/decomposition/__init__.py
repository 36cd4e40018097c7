"""Principal and independent components (lesson 07)."""

from mlcourse_lib.models.decomposition.ica import FastICA, fastica_step, whitening_matrix
from mlcourse_lib.models.decomposition.pca import PCA, principal_axes
from mlcourse_lib.models.decomposition.power import power_iteration

__all__ = [
    "PCA",
    "FastICA",
    "fastica_step",
    "power_iteration",
    "principal_axes",
    "whitening_matrix",
]
