"""The code frame, the records of a result, and their storage."""
