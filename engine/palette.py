"""The colour that each model keeps everywhere."""

# One for each model that an analysis can hold. The first twelve are told apart with any common colour blindness, as
# far as twelve colours can be.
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
    "#3d4fc4",
    "#5f9e1f",
    "#e0475a",
    "#b05fe0",
    "#b88a00",
    "#1f9bb8",
    "#6b7f9e",
    "#d97a8c",
    "#2f7d5b",
    "#c24a1d",
    "#8f6f9e",
    "#7f8f62",
)


def model_colour(index: int) -> str:
    return MODEL_COLOURS[index % len(MODEL_COLOURS)]
