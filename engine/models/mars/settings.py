"""The parameter specs of the two MARS estimators."""

from ..parameters import Choice, Flag, Number

_AUTOMATIC = {None: "Automatic"}

SHARED = (
    Number(
        "max_degree",
        "Columns per term",
        "1 gives each column its own curve; 2 lets pairs of columns interact, and so on. This is the degree.",
        low=1,
        high=10,
        whole=True,
        named={None: "No limit"},
        typical=2,
        search=(1, 3),
    ),
    Number(
        "max_terms",
        "Most terms",
        "How large the equation may grow before it is pruned, counting the constant. "
        "Automatic allows 21 to 101, more for more columns and rows.",
        low=1,
        high=500,
        whole=True,
        named=_AUTOMATIC,
        typical=21,
        search=(11, 101),
        log=True,
    ),
    Choice(
        "pruning",
        "Choose the size by",
        "Generalised cross-validation (GCV) charges the training error for every term and knot, and is quick. "
        "Cross-validation repeats the whole search on folds.",
        options={"gcv": "GCV", "cv": "Cross-validation", "none": "No pruning"},
    ),
    Number(
        "n_terms",
        "Terms to keep",
        "Prunes to this many terms, counting the constant, whatever GCV or cross-validation would choose.",
        low=1,
        high=500,
        whole=True,
        named=_AUTOMATIC,
        typical=10,
        advanced=True,
    ),
    Choice(
        "basis",
        "Shape of a term",
        "Hinges give bent lines. Steps give flat pieces and split each term at most once, which makes MARS "
        "a regression tree when columns per term has no limit.",
        options={"hinge": "Hinges", "step": "Steps"},
    ),
    Number(
        "cv",
        "Folds",
        "How many folds cross-validation uses to choose the size.",
        low=2,
        high=20,
        whole=True,
        advanced=True,
        only_if=("pruning", ("cv",)),
    ),
    Number(
        "penalty",
        "Cost of a knot",
        "How many parameters GCV counts for each knot. Higher gives a shorter equation. "
        "Automatic is 3 with interactions and 2 without.",
        low=0,
        high=100,
        named=_AUTOMATIC,
        typical=3,
        search=(1, 8),
        advanced=True,
    ),
    Number(
        "caution",
        "Preference for simple terms",
        "How much more a knot or an interaction must gain than a straight line, to allow for the many that "
        "were tried. 0 always takes the largest gain, as in the textbook.",
        low=0,
        high=10,
        search=(0, 2),
        advanced=True,
    ),
    Number(
        "alpha",
        "Ridge penalty",
        "Pulls the coefficients towards zero, most of all for terms that rest on a few rows.",
        low=0,
        high=1e6,
        search=(0.1, 30),
        log=True,
        advanced=True,
    ),
    Number(
        "tol",
        "Least gain",
        "The equation stops growing when no new term removes this share of the starting error.",
        low=0,
        high=0.5,
        advanced=True,
    ),
    Number(
        "min_span",
        "Rows between knots",
        "The least number of rows between two candidate knots (the minimum span). Automatic is Friedman's formula.",
        low=1,
        high=1_000_000,
        whole=True,
        named=_AUTOMATIC,
        typical=5,
        advanced=True,
    ),
    Number(
        "end_span",
        "Rows beyond a knot",
        "The least number of rows on each side of a knot (the end span), so that no term rests on a few extreme "
        "rows. Automatic is Friedman's formula, doubled for interactions.",
        low=1,
        high=1_000_000,
        whole=True,
        named=_AUTOMATIC,
        typical=10,
        advanced=True,
    ),
    Number(
        "max_parents",
        "Terms that may interact",
        "Only this many of the first, and so strongest, terms are tried in products. "
        "Automatic allows fewer on a wide table, to keep the search quick.",
        low=1,
        high=1000,
        whole=True,
        named=_AUTOMATIC,
        typical=20,
        advanced=True,
    ),
    Number(
        "max_knots",
        "Candidate knots per column",
        "A column with more distinct values than this is tried at its quantiles. Automatic is 128, and down to 20 on a "
        "table of over 500 columns.",
        low=2,
        high=100_000,
        whole=True,
        named=_AUTOMATIC,
        typical=128,
        advanced=True,
    ),
    Number(
        "search_rows",
        "Rows to choose terms on",
        "A larger table is sampled for the search, keeping its rare class. The coefficients always use every row.",
        low=100,
        high=100_000_000,
        whole=True,
        named={None: "All"},
        typical=100_000,
        advanced=True,
    ),
)

CAP_TAILS = Flag(
    "cap_tails",
    "Cap extreme values",
    "Where a few rows lie far out in a column, hinges go flat past the last point at which the classes clearly change. "
    "Otherwise those few rows can hide the column's effect.",
    advanced=True,
    only_if=("basis", ("hinge",)),
)
CRITERION = Choice(
    "criterion",
    "Choose terms by",
    "Squared error treats the classes as the numbers 0 and 1, as in the textbook. Log loss weighs rows as the "
    "logistic fit does; Automatic uses it when a class has under a quarter of the rows. Either way the chosen "
    "terms get a logistic fit.",
    options={"auto": "Automatic", "log_loss": "Log loss", "squared_error": "Squared error"},
    advanced=True,
)
