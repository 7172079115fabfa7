"""The mixture's settings as the user meets them."""

from ..parameters import Choice, Flag, Number
from ..standardised import COMPRESS_TAILS

MOST_EXPERTS = 256
BALANCED = ("topology", ("balanced",))

PARAMETERS = (
    Choice(
        "topology",
        "Shape of the gates",
        "An even tree of the depth and branching that you choose, or the shape of a decision tree (CART) that is "
        "grown first and also gives the first start.",
        {"balanced": "An even tree", "cart": "As a decision tree"},
    ),
    Number(
        "depth",
        "Levels of gates",
        "Two levels of two-way gates lead to four experts.",
        low=1,
        high=8,
        whole=True,
        search=(1, 3),
        only_if=BALANCED,
    ),
    Number(
        "branching",
        "Branches at each gate",
        "How many ways each gate can send a row.",
        low=2,
        high=16,
        whole=True,
        search=(2, 3),
        only_if=BALANCED,
    ),
    Number(
        "max_experts",
        "Most experts",
        "The decision tree is grown to this many leaves, and each becomes an expert.",
        low=2,
        high=MOST_EXPERTS,
        whole=True,
        search=(2, 10),
        only_if=("topology", ("cart",)),
    ),
    Number(
        "sparsity",
        "Evidence for a difference",
        "A lasso penalty, in standard errors: how strong a column's case must be before a gate uses it or the "
        "experts differ on it. 0 turns it off. Automatic asks for more when rare rows are few.",
        low=0,
        high=100,
        named={"auto": "Automatic"},
        typical=0.5,
        search=(0.1, 2),
        log=True,
    ),
    Number(
        "alpha",
        "Ridge penalty",
        "Larger values give softer gates, and pull the experts towards each other and towards zero.",
        low=1e-6,
        high=1e6,
        search=(0.1, 30),
        log=True,
    ),
    Number(
        "n_init",
        "Starts",
        "A mixture has many local optima. Each start is run for a while, and the best goes on to the end.",
        low=1,
        high=100,
        whole=True,
    ),
    Number(
        "recombinations",
        "Most rounds of rearranging",
        "Where a mixture clearly beats one expert, the gates found so far are tried at other places in the tree. "
        "This ends with the first round that gains nothing.",
        low=0,
        high=100,
        whole=True,
        advanced=True,
    ),
    Flag(
        "prune",
        "Drop idle experts",
        "Removes an expert that gets no rows, or that says nothing the others do not.",
        advanced=True,
    ),
    Choice(
        "solver",
        "Fitting method",
        "Every start begins with expectation-maximisation (EM). Direct gradient steps then reach the optimum sooner.",
        {"gradient": "EM, then gradient steps", "em": "EM alone"},
        advanced=True,
    ),
    Number(
        "max_iter",
        "Most iterations",
        "The limit for the best start. It usually settles well before.",
        low=1,
        high=100_000,
        whole=True,
        advanced=True,
    ),
    Number(
        "tol",
        "Tolerance",
        "The fit stops when ten iterations gain less log-likelihood than this for each row, or each rare row.",
        low=0,
        high=1,
        advanced=True,
    ),
    COMPRESS_TAILS,
)
