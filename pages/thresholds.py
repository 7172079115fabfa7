"""What happens at this threshold?"""

from pages.common import explorer, session
from pages.panels import threshold_rows

analysis = session.require_results()
if analysis.require_dataset().task == "regression":
    from pages.panels import regression

    regression.show(analysis.evaluation)
else:
    view = explorer.show(analysis)
    if view.open_cell:
        threshold_rows.show(analysis, view, view.open_cell)
