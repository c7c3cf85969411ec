"""Train and evaluate a key point matcher: `accelerate launch run_kpm.py recipe.json`, or see --help."""

from kpa.training.kpm.run import main

if __name__ == "__main__":
    main()
