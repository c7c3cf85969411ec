"""What run_kpm.py and run_kph.py do: train, evaluate, describe and share models."""
