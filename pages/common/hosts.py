"""Answers only to the allowed host names. Streamlit checks them on its WebSocket, but not on files or our routes."""

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.types import ASGIApp


def _check_hosts(app: ASGIApp) -> ASGIApp:
    """Called as the server starts, when its options are known. An empty list allows any, as it does in Streamlit."""
    names = [name.strip().rstrip(".") for name in st.get_option("server.allowedHosts")] or ["*"]
    return TrustedHostMiddleware(app, [f"[{name}]" if ":" in name else name for name in names], www_redirect=False)


MIDDLEWARE = [Middleware(_check_hosts)]
