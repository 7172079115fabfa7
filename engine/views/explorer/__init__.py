"""The live threshold explorer: plain JavaScript in `static/`, and the data that it is given.

The dashboard and the offline report run the same modules.
"""
