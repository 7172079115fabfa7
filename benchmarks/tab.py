"""A browser tab that knows when the dashboard has answered it."""

import time
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from playwright.sync_api import Browser, Page, WebSocket, expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

# It first lets whatever the last input or message set going in the page have its turn.
_IS_DRAWN = """async isPolling => {
    await new Promise(done => setTimeout(() => requestAnimationFrame(() => setTimeout(done))));
    const all = id => [...document.querySelectorAll(`[data-testid=${id}]`)].filter(node => node.checkVisibility());
    return (isPolling || all('stApp')[0]?.dataset.testScriptState === 'notRunning')
        && !all('stSkeleton').length
        && all('stPlotlyChart').every(chart => chart.querySelector('.main-svg'))
        && all('stDataFrame').every(grid => grid.querySelector('canvas'));
}"""


@dataclass
class _Runs:
    """Follows a tab's messages, since the page itself shows nothing between asking for a run and its start.

    The polls that move a progress bar do not count: they go on for as long as a fit does.
    """

    patience: float
    asked: str | None = ""  # A fragment's id, or "" for the whole page.
    is_running: bool = False
    is_polling: bool = False

    @property
    def are_over(self) -> bool:
        return self.asked is None and not self.is_running

    def follow(self, socket: WebSocket) -> None:
        if socket.url.endswith("/_stcore/stream"):
            socket.on("framesent", self._sent)
            socket.on("framereceived", self._received)

    def _sent(self, frame: Any) -> None:
        message = BackMsg.FromString(frame)
        if message.HasField("rerun_script") and not message.rerun_script.is_auto_rerun:
            self.asked = message.rerun_script.fragment_id

    def _received(self, frame: Any) -> None:
        message = ForwardMsg.FromString(frame)
        if message.HasField("new_session"):
            fragments = message.metadata.run.fragment_ids
            self.is_polling = bool(fragments) and self.asked not in fragments
            if not self.is_polling:
                self.asked, self.is_running = None, True
        elif message.HasField("script_finished") and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
            self.is_running = False


_runs: WeakKeyDictionary[Page, _Runs] = WeakKeyDictionary()


def open_tab(browser: Browser, patience: float, **options: Any) -> Page:
    """A tab that shares nothing with others, and gives up on any step after `patience` seconds."""
    page = browser.new_context(**{"viewport": {"width": 1440, "height": 900}, **options}).new_page()
    page.set_default_timeout(1000 * patience)
    expect.set_options(timeout=1000 * patience)
    _runs[page] = _Runs(patience)
    page.on("websocket", _runs[page].follow)
    return page


def settle(page: Page) -> None:
    """Wait until the server has answered all that was done, and the answer is drawn."""
    runs = _runs[page]
    deadline = time.monotonic() + runs.patience
    while not (runs.are_over and page.evaluate(_IS_DRAWN, runs.is_polling) and runs.are_over):
        if time.monotonic() > deadline:
            raise TimeoutError(f"The page did not settle: {runs}")
        page.wait_for_timeout(20)
