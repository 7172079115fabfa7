"""The list of saved analyses, and opening one from a file."""

import ipaddress

import streamlit as st

from engine.analysis.saving import from_archive
from engine.analysis.session import Analysis
from engine.errors import InputError
from engine.storage.format import SUFFIX, Manifest
from pages.common import notices, session
from pages.common.text import plain

PAGE_SIZE = 8


def show() -> None:
    is_private = _is_private()
    saved = list(session.library().saved(None if is_private else session.visited()).items())
    with st.expander(f"Saved analyses ({len(saved)})" if saved else "Open a saved analysis", key="saved-list"):
        if not is_private:
            st.caption("This server is shared, so only this tab's analyses are listed. Keep the link to return to one.")
        shown = st.container(gap="xsmall")
        pages = -(-len(saved) // PAGE_SIZE)
        first = PAGE_SIZE * (st.pagination(pages) - 1) if pages > 1 else 0
        with shown:
            for analysis_id, manifest in saved[first : first + PAGE_SIZE]:
                _entry(analysis_id, manifest)
        _open_from_file()


def _entry(analysis_id: str, manifest: Manifest | InputError) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        if isinstance(manifest, InputError):
            st.markdown(plain(manifest), width="stretch")
        else:
            when = manifest.saved.astimezone().strftime("%d %b %Y, %H:%M")
            st.markdown(f"**{plain(manifest.title)}** · {plain(manifest.description)} · {when}", width="stretch")
            if st.button("Open", f"open-{analysis_id}", size="small"):
                with notices.refusals(), st.spinner("Opening"):
                    _go_on(session.reopen(analysis_id))
        with st.popover("Delete", size="small", key=f"confirm-{analysis_id}"):
            st.write("Its table, models and pins will be gone for good.")
            if st.button("Delete for good", f"delete-{analysis_id}", type="primary"):
                session.library().delete(analysis_id)
                st.rerun()


def _open_from_file() -> None:
    upload = st.file_uploader(
        f"Open an analysis file ({SUFFIX})",
        key=f"analysis-file-{session.scope()}",
        help="Downloaded from the Share page, or written by the run command.",
    )
    if upload is not None:
        try:
            with st.spinner("Opening"):
                _go_on(session.start(from_archive(upload, upload.name)))
        except InputError as error:
            st.error(plain(error))


def _go_on(analysis: Analysis) -> None:
    st.switch_page("pages/thresholds.py" if analysis.results() else "pages/data.py")


def _is_private() -> bool:
    """Whether the only visitor can be the person at this machine: no outside address, host name or proxy."""
    hosts = st.get_option("server.allowedHosts")
    is_proxied = any(header in st.context.headers for header in ("X-Forwarded-For", "Forwarded"))
    return bool(hosts) and all(map(_is_loopback, [st.get_option("server.address"), *hosts])) and not is_proxied


def _is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False
