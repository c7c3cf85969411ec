"""`accelerate launch -m kpa.training.kph`: run_kph.py without a checkout."""

from kpa.training.kph.run import main

main()
