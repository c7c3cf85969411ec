"""`--push_to_hub`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from kpa.hub.pushing import push_folder, warn_of_published_results
from kpa.hub.repository import Repository, require_token
from kpa.training.command_line import RunArguments

Ready = Callable[[], object]  # what a run calls once its inputs are checked, before its long work


def nothing_to_do() -> None:
    pass


@contextmanager
def pushing_afterwards(args: RunArguments) -> Iterator[Ready]:
    """With `--push_to_hub`, upload after the block, in the main process.

    Only creating the repository shows that the token may write there. So the function yielded does that,
    late enough that bad input leaves no empty repository, and early enough that a refusal costs no training.
    """
    if not (args.pushes and args.process_index == 0):
        yield nothing_to_do
        return
    require_token(args.hub_token)
    folder = Path(args.output_dir)

    @cache
    def repository() -> Repository:
        name = args.hub_model_id or folder.resolve().name
        opened = Repository.open(name, branch=args.hub_revision, private=args.hub_private_repo, token=args.hub_token)
        if not args.do_train:
            warn_of_published_results(opened)
        return opened

    yield repository
    push_folder(folder, repository(), results_only=not args.do_train)
