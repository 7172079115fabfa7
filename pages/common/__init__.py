"""Streamlit-side pieces that pages share."""
