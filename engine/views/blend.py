"""What a blend learned: its weights."""

from ..training.result import Result
from ..wording import percent
from .theme import Picture, labels_apart, new_figure, row_labels


def pictures(result: Result, threshold: float | None) -> list[Picture]:
    assert result.model is not None
    members = sorted(zip(result.model.weights_, result.members, strict=True), key=lambda pair: -pair[0])
    figure = new_figure("Weight in the blend", height=90 + 44 * len(members), showlegend=False)
    figure.add_bar(
        x=[weight for weight, _ in members],
        y=list(range(len(members))),
        orientation="h",
        marker_color=[member.colour for _, member in members],
        text=[percent(weight) for weight, _ in members],
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    figure.update_xaxes(tickformat="~%").update_yaxes(row_labels(labels_apart((each.name for _, each in members), 40)))
    return [Picture(f"{result.name}: how much each model's score counts", figure)]
