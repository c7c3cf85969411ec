"""Train a scorer, evaluate hierarchies on ThinkP, or arrange your own key points. See --help."""

from kpa.training.kph.run import main

if __name__ == "__main__":
    main()
