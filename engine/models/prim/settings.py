"""The parameter specs of the two PRIM estimators."""

from typing import Any

from ...wording import percent
from ..parameters import Choice, Number, WholeNumbers
from .trajectory import PER

MOST_BOXES = 100


class _BoxSizes(WholeNumbers):
    def show(self, value: Any) -> str:
        return ", ".join(f"{percent(size / PER)} of rows" if size else "automatic" for size in value)


PARAMETERS = (
    Number(
        "max_boxes",
        "Most boxes",
        "Each box is sought among the rows that earlier boxes left. The search ends sooner if no box holds up.",
        low=1,
        high=MOST_BOXES,
        whole=True,
        search=(3, 30),
        log=True,
    ),
    Number(
        "peel_alpha",
        "Share peeled per step",
        "Each step trims this share of the box's rows from one side (alpha). Smaller is more patient and slower.",
        low=0.005,
        high=0.5,
        search=(0.02, 0.25),
        log=True,
    ),
    Number(
        "min_support",
        "Smallest box",
        "The least share of the training rows in a box (its support). Automatic suits any base rate: a box keeps "
        "at least 10 rows and 15% of the positives still to be found, or 5% of the rows for a numeric target.",
        low=0,
        high=0.9,
        named={None: "Automatic"},
        typical=0.02,
        search=(0.003, 0.15),
        log=True,
    ),
    Number(
        "cv",
        "Folds",
        "Cross-validation picks each box's size by how boxes of that size do on held-out rows. "
        "Without it the training rows decide, which flatters small boxes.",
        low=2,
        high=20,
        whole=True,
        named={None: "No cross-validation"},
        typical=5,
    ),
    Choice(
        "goal",
        "Look for",
        "Whether boxes should hold rows with a high or a low average of the target.",
        options={"high": "High values", "low": "Low values"},
    ),
    Choice(
        "criterion",
        "Choose the side to peel by",
        "Looking ahead peels the side with the clearest cut at any depth, which is steadiest for a rare class. "
        "The textbook rules look at the next slice alone: the rise in the mean, or that rise per row given up.",
        options={"look_ahead": "Looking ahead", "per_row": "Rise per row peeled", "mean": "Rise in the mean"},
        search=("look_ahead", "per_row"),
        advanced=True,
    ),
    Choice(
        "box_rule",
        "Box to take",
        "The largest box whose mean is within one standard error of the best, or the best itself.",
        options={"one_se": "Largest that is about as good", "best": "Best mean"},
        advanced=True,
    ),
    Number(
        "paste_alpha",
        "Share pasted per step",
        "After peeling, a side moves back out by this share of the box while that raises the mean. 0 turns it off.",
        low=0,
        high=0.5,
        advanced=True,
    ),
    Number(
        "min_evidence",
        "Evidence a limit needs",
        "A limit is dropped or loosened unless the rows it shuts out are this many standard errors worse than the box. "
        "Automatic asks for about 2.5 on a small table and 4 on a large one. 0 keeps every limit.",
        low=0,
        high=20,
        named={None: "Automatic"},
        typical=3,
        search=(1.5, 5),
        advanced=True,
    ),
    Number(
        "smoothing",
        "Smoothing",
        "A box's score is its mean after adding this many average rows, which steadies small boxes.",
        low=0,
        high=100_000,
        advanced=True,
    ),
    Number(
        "max_bins",
        "Candidate limits per column",
        "A column with more distinct values than this is cut at its quantiles. Automatic is 512, and down to 32 "
        "on a table of over 50 columns.",
        low=2,
        high=60_000,
        whole=True,
        named={None: "Automatic"},
        typical=512,
        advanced=True,
    ),
    _BoxSizes(
        "box_sizes",
        "Fixed box sizes",
        "In rows per million. Fixes the first boxes at the peeling steps nearest to these sizes, with no pasting or "
        "dropping of limits. 0 leaves a box automatic. Adopting a step on the Explain page fills this in.",
        low=0,
        high=PER,
        most=MOST_BOXES,
        fewest=0,
        advanced=True,
    ),
    WholeNumbers(
        "box_ties",
        "Further steps of the same size",
        "With resampling, several peeling steps can hold the same real rows. For each fixed box, this many more of "
        "them are taken. Adopting a step fills this in too.",
        low=0,
        high=PER,
        most=MOST_BOXES,
        fewest=0,
        advanced=True,
    ),
)
