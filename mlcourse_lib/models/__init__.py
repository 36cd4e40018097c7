"""The course's algorithms, written to be read.

Each estimator's `fit` is the algorithm that its lesson derives, with scikit-learn's conventions.
X is n by d, w holds the weights, eta is the step size and lam the penalty.
"""

from mlcourse_lib.models.base import Classifier as Classifier
from mlcourse_lib.models.base import Estimator as Estimator
from mlcourse_lib.models.base import Regressor as Regressor
from mlcourse_lib.models.base import Transformer as Transformer
from mlcourse_lib.models.base import clone as clone
from mlcourse_lib.models.clustering import *  # noqa: F403
from mlcourse_lib.models.decomposition import *  # noqa: F403
from mlcourse_lib.models.erm import *  # noqa: F403
from mlcourse_lib.models.local import *  # noqa: F403
from mlcourse_lib.models.neural import *  # noqa: F403
from mlcourse_lib.models.regression import *  # noqa: F403
from mlcourse_lib.models.selection import *  # noqa: F403
from mlcourse_lib.models.validation import ConvergenceError as ConvergenceError
from mlcourse_lib.models.validation import ConvergenceWarning as ConvergenceWarning
from mlcourse_lib.models.validation import NotFittedError as NotFittedError
