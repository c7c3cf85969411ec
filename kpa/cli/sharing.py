"""The subcommands of `kpa` that share models. Each imports what it needs when it runs."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path

from kpa.runtime.paths import user_path


def add_commands(add: Callable[[str, Callable[..., None]], ArgumentParser]) -> None:
    """`add(name, function)` makes a subcommand, and returns its parser."""
    push = add("push", _push)
    push.add_argument("folder", type=user_path, help="the --output_dir of a run, or an exported model")
    push.add_argument("repo_id", metavar="ID", help="NAMESPACE/NAME, or a name in your own namespace")
    push.add_argument("--revision", metavar="BRANCH", help="the branch to push to (default: main)")
    push.add_argument("--results-only", action="store_true", help="leave the model out")

    publish = add("publish", _publish)
    publish.add_argument("namespace", help="your user name or organisation on the Hub")
    for parser in push, publish:
        parser.add_argument("--private", action="store_const", const=True, help="hide new repositories")

    export = add("export", _export)
    export.add_argument("model", help="default, accurate, multilingual, a folder or a Hub id")
    export.add_argument("--out", required=True, type=user_path, metavar="DIR", help="the folder to write to")
    export.add_argument("--revision", help="the Hub revision of the model")

    card = add("card", _card)
    card.add_argument("folders", nargs="+", type=user_path, metavar="folder", help="a trained model's folder")

    add("install-metrics", _install_metrics)


def _push(folder: Path, repo_id: str, revision: str | None, results_only: bool, private: bool | None) -> None:
    """Upload a trained model, or a run's results, to the Hub."""
    from kpa.hub.pushing import check_pushable, push_folder
    from kpa.hub.repository import Repository

    check_pushable(folder, results_only=results_only)
    push_folder(folder, Repository.open(repo_id, branch=revision, private=private), results_only=results_only)


def _publish(namespace: str, private: bool | None) -> None:
    """Upload the released models, the data sets and the metrics to the Hub."""
    from kpa.hub.publishing import publish

    publish(namespace, private=private)


def _export(model: str, out: Path, revision: str | None) -> None:
    """Write a bi-encoder as a plain sentence-transformers model."""
    from kpa.hub.export import export

    export(model, out, revision)


def _card(folders: list[Path]) -> None:
    """Write a model's README.md again, from its recipe.json and all_results.json."""
    from kpa.hub.cards import write_card

    for folder in folders:
        write_card(folder)


def _install_metrics() -> None:
    """Let evaluate.load find kpa_map and kph_f1 by name in any folder."""
    from kpa.hub.metrics import install_metrics

    install_metrics()
