"""`summarize`: the stages in order."""
