"""What is handed over: one state of an analysis, put through the views and into files."""
