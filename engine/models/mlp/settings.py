"""The network's settings as the user meets them."""

from ..parameters import Choice, Flag, Number, WholeNumbers
from ..standardised import COMPRESS_TAILS

ACTIVATION_NAMES = {"relu": "ReLU", "silu": "SiLU (smooth ReLU)", "tanh": "Tanh", "sigmoid": "Sigmoid"}
AUTOMATIC = {"auto": "Automatic"}
STOPPING = ("early_stopping", (True,))

PARAMETERS = (
    WholeNumbers(
        "hidden_layer_sizes",
        "Units in each hidden layer",
        "One number for each layer, from the inputs onwards. More and wider layers can learn finer patterns.",
        low=1,
        high=4096,
        most=8,
        search=((16,), (64,), (32, 16), (64, 32), (128, 64), (64, 64, 32)),
    ),
    Choice(
        "activation",
        "Activation",
        "The bend in each hidden unit. ReLU gives flat pieces joined at angles; the others give smooth curves.",
        ACTIVATION_NAMES,
    ),
    Number(
        "alpha",
        "L2 penalty",
        "Pulls all weights towards zero, as Keras' L2 regulariser does. Automatic is stronger when evidence is scarce.",
        low=0,
        high=10,
        named=AUTOMATIC,
        typical=0.001,
        search=(1e-6, 0.03),
        log=True,
    ),
    Number(
        "input_l1",
        "Penalty on inputs",
        "An L1 penalty on the first layer, which teaches the network to ignore columns that are only noise.",
        low=0,
        high=10,
        named=AUTOMATIC,
        typical=0.001,
        search=(1e-6, 0.01),
        log=True,
        advanced=True,
    ),
    Number(
        "learning_rate",
        "Learning rate",
        "The size of Adam's steps. Lower is steadier and needs more epochs.",
        low=1e-6,
        high=1,
        search=(0.0005, 0.02),
        log=True,
    ),
    Number(
        "batch_size",
        "Batch size",
        "Rows in each step, such as 32, 64, 128 or 256. Automatic grows from 32 to 512 with the table.",
        low=1,
        high=65_536,
        whole=True,
        named=AUTOMATIC,
        typical=128,
    ),
    Number(
        "max_epochs",
        "Most epochs",
        "An epoch is one pass over the training rows. Automatic allows 200, and fewer on a large table.",
        low=1,
        high=10_000,
        whole=True,
        named=AUTOMATIC,
        typical=50,
    ),
    Flag(
        "early_stopping",
        "Stop early",
        "Sets some training rows aside before any resampling, stops when their loss no longer falls, and goes "
        "back to the best weights.",
    ),
    Number(
        "patience",
        "Patience",
        "Epochs to wait for a better validation loss. Automatic waits longer on a small table, whose epochs are short.",
        low=1,
        high=1000,
        whole=True,
        named=AUTOMATIC,
        typical=10,
        advanced=True,
        only_if=STOPPING,
    ),
    Number(
        "validation_fraction",
        "Share set aside for stopping",
        "The share of the training rows that decides when to stop.",
        low=0.01,
        high=0.5,
        advanced=True,
        only_if=STOPPING,
    ),
    Flag(
        "linear_start",
        "Start from a linear model",
        "Two units of each layer start as a logistic or linear regression, so that the rest only has to improve on "
        "it. Otherwise all weights start at random, and the output at the base rate.",
        advanced=True,
    ),
    Choice(
        "wary",
        "Stay near the linear model",
        "The other weights start almost at zero, and an epoch must beat the best so far by a standard error. "
        "Automatic does so for a numeric target, and with fewer than about 150 rare rows.",
        {**AUTOMATIC, "always": "Always", "never": "Never"},
        advanced=True,
        only_if=("linear_start", (True,)),
    ),
    Flag(
        "average_weights",
        "Average the weights",
        "Keeps a moving average of the weights over recent steps, which is steadier than the last step alone.",
        advanced=True,
    ),
    COMPRESS_TAILS,
)
