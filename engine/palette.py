"""The colour that each model keeps everywhere."""

# Told apart with any common colour blindness, as far as twelve colours can be.
MODEL_COLOURS = (
    "#0072B2",
    "#009E73",
    "#D55E00",
    "#CC79A7",
    "#E69F00",
    "#56B4E9",
    "#7a5fd0",
    "#8a8a8a",
    "#999933",
    "#aa3377",
    "#44AA99",
    "#a6611a",
)


def model_colour(index: int) -> str:
    return MODEL_COLOURS[index % len(MODEL_COLOURS)]
