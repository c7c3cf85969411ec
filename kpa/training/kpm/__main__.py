"""`accelerate launch -m kpa.training.kpm`: run_kpm.py without a checkout."""

from kpa.training.kpm.run import main

main()
