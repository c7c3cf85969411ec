"""`python -m kpa`, and `accelerate launch -m kpa` to share the encoding between processes."""

from kpa.cli import main

main()
