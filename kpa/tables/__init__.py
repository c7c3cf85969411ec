"""Reading users' files, and writing output that is safe to open and to interrupt."""
