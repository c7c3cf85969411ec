"""`--push_to_hub`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kpa.hub.pushing import push_folder
from kpa.hub.repository import Repository
from kpa.training.command_line import RunArguments


@contextmanager
def pushing_afterwards(args: RunArguments) -> Iterator[None]:
    """With `--push_to_hub`, check the permission before the block and upload after it, in the main process."""
    if not (args.pushes and args.process_index == 0):
        yield
        return
    folder = Path(args.output_dir)
    repository = Repository.open(
        args.hub_model_id or folder.resolve().name,
        branch=args.hub_revision,
        private=args.hub_private_repo,
        token=args.hub_token,
    )
    yield
    push_folder(folder, repository, results_only=not args.do_train)
