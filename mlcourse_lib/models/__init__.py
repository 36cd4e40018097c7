"""The course's algorithms, written to be read.

Each estimator's `fit` is the algorithm that its lesson derives, with scikit-learn's conventions.
X is n by d, w holds the weights, eta is the step size and lam the penalty.
"""

# ruff: noqa: F401
from mlcourse_lib.models.base import Classifier, Estimator, Regressor, Transformer, clone
from mlcourse_lib.models.clustering.agglomerative import (
    AgglomerativeClustering,
    cut_tree,
    linkage_tree,
    merge_closest,
    ward_cost,
    ward_merges,
)
from mlcourse_lib.models.clustering.birch import Birch
from mlcourse_lib.models.clustering.kmeans import (
    BisectingKMeans,
    KMeans,
    kmeans_plus_plus,
    lloyd,
    nearest_centre,
)
from mlcourse_lib.models.clustering.mixture import (
    GaussianMixture,
    Mixture,
    expectation_maximisation,
)
from mlcourse_lib.models.clustering.spectral import (
    SpectralClustering,
    neighbour_graph,
    spectral_embedding,
)
from mlcourse_lib.models.columns import StandardScaler
from mlcourse_lib.models.decomposition.ica import FastICA, fastica_step, whitening_matrix
from mlcourse_lib.models.decomposition.pca import PCA, power_iteration, principal_axes
from mlcourse_lib.models.erm.features import PolynomialFeatures, SplineTransformer
from mlcourse_lib.models.erm.group_lasso import GroupLasso
from mlcourse_lib.models.erm.kernel_ridge import KernelRidge, polynomial_kernel, rbf_kernel
from mlcourse_lib.models.erm.lasso import (
    ElasticNet,
    Lasso,
    coordinate_descent,
    coordinate_sweep,
    lasso_path,
    soft_threshold,
)
from mlcourse_lib.models.erm.logistic import LogisticRegression, LogisticRisk
from mlcourse_lib.models.erm.losses import (
    absolute_loss,
    hinge_loss,
    logistic_loss,
    pinball_loss,
    squared_loss,
    zero_one_loss,
)
from mlcourse_lib.models.erm.newton import newton
from mlcourse_lib.models.erm.quantile import QuantileRegressor
from mlcourse_lib.models.erm.ridge import PenalisedSpline, Ridge
from mlcourse_lib.models.erm.svm import LinearSVC, RoundedHingeRisk, minimise_hinge
from mlcourse_lib.models.local.bagging import (
    BaggingClassifier,
    BaggingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
    bag,
)
from mlcourse_lib.models.local.boosting import GradientBoostingClassifier, GradientBoostingRegressor
from mlcourse_lib.models.local.importance import (
    oob_permutation_importance,
    permutation_importance,
    rises_in_error,
)
from mlcourse_lib.models.local.neighbours import (
    KNeighborsClassifier,
    KNeighborsRegressor,
    NadarayaWatson,
    kernel_weights,
)
from mlcourse_lib.models.local.nodes import prune
from mlcourse_lib.models.local.tree import (
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    best_cut,
    export_text,
    grow_tree,
)
from mlcourse_lib.models.neural.activations import ReLU, Sigmoid, Tanh
from mlcourse_lib.models.neural.attention import (
    Projection,
    SelfAttention,
    attention_backward,
    attention_weights,
    join_heads,
    split_heads,
)
from mlcourse_lib.models.neural.convolution import Conv2D, Flatten, MaxPool2D, image_patches
from mlcourse_lib.models.neural.gradient_check import gradient_error, numerical_gradient
from mlcourse_lib.models.neural.language import Alphabet, generate, next_token_loss, windows
from mlcourse_lib.models.neural.layers import Dense, Dropout, Layer, Parameter, Sequential
from mlcourse_lib.models.neural.losses import softmax, softmax_cross_entropy, squared_distance_loss
from mlcourse_lib.models.neural.mlp import MLPClassifier, dense_network
from mlcourse_lib.models.neural.stored import stored_language_model
from mlcourse_lib.models.neural.training import (
    SGD,
    Adam,
    Momentum,
    backpropagate,
    network_output,
    train_epoch,
)
from mlcourse_lib.models.neural.transformer import (
    EachPosition,
    Embedding,
    LanguageModel,
    LayerNorm,
    Positions,
    Residual,
    transformer_block,
)
from mlcourse_lib.models.regression.descent import (
    add_ones,
    cost,
    cost_gradient,
    curvatures,
    gradient_descent,
    minibatch_descent,
)
from mlcourse_lib.models.regression.linear_regression import LinearRegression
from mlcourse_lib.models.regression.qr import least_squares
from mlcourse_lib.models.selection.cross_validation import (
    GridSearchCV,
    cross_val_score,
    learning_curve,
)
from mlcourse_lib.models.selection.metrics import confusion_matrix
from mlcourse_lib.models.selection.pipeline import Pipeline, make_pipeline
from mlcourse_lib.models.selection.splits import (
    KFold,
    LeaveOneOut,
    StratifiedKFold,
    train_test_split,
)
from mlcourse_lib.models.validation import ConvergenceError, ConvergenceWarning, NotFittedError
