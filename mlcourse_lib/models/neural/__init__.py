"""A small kit for neural networks, with each backward step beside its forward step."""

from mlcourse_lib.models.neural.activations import ReLU, Sigmoid, Tanh
from mlcourse_lib.models.neural.convolution import Conv2D, Flatten, MaxPool2D, image_patches
from mlcourse_lib.models.neural.gradient_check import gradient_error, numerical_gradient
from mlcourse_lib.models.neural.layers import Dense, Dropout, Layer, Parameter, Sequential
from mlcourse_lib.models.neural.losses import softmax, softmax_cross_entropy, squared_distance_loss
from mlcourse_lib.models.neural.mlp import MLPClassifier, dense_network
from mlcourse_lib.models.neural.optimisers import SGD, Adam, Momentum
from mlcourse_lib.models.neural.training import backpropagate, network_output, train_epoch

__all__ = [
    "SGD",
    "Adam",
    "Conv2D",
    "Dense",
    "Dropout",
    "Flatten",
    "Layer",
    "MLPClassifier",
    "MaxPool2D",
    "Momentum",
    "Parameter",
    "ReLU",
    "Sequential",
    "Sigmoid",
    "Tanh",
    "backpropagate",
    "dense_network",
    "gradient_error",
    "image_patches",
    "network_output",
    "numerical_gradient",
    "softmax",
    "softmax_cross_entropy",
    "squared_distance_loss",
    "train_epoch",
]
