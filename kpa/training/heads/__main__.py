"""`python -m kpa.training.heads NAME --model MODEL`: refit a shipped head."""

from kpa.training.heads.run import main

main()
