"""What `run_kph.py` does: train a scorer, evaluate it on ThinkP, or arrange a list of key points."""
