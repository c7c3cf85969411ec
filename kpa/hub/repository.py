"""A repository on the Hub that may be written to."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import CommitOperation, CommitOperationAdd, CommitOperationDelete, HfApi, get_token
from huggingface_hub.errors import HfHubHTTPError, HFValidationError

from kpa.errors import KpaError

logger = logging.getLogger(__name__)

_LOG_IN = "Run `hf auth login` with a token that may write, or set HF_TOKEN."


def require_token(token: str | None = None) -> None:
    if not (token or get_token()):
        raise KpaError(f"Pushing to the Hub needs a token, and there is none. {_LOG_IN}")


@dataclass(frozen=True)
class Repository:
    api: HfApi
    id: str
    kind: str
    branch: str | None

    @classmethod
    def open(
        cls,
        name: str,
        kind: str = "model",
        *,
        branch: str | None = None,
        private: bool | None = None,
        token: str | None = None,
    ) -> "Repository":
        """Create the repository and branch if need be, and make sure that the token may write there."""
        require_token(token)
        api = HfApi(token=token)
        with _explained(name):
            sdk = "static" if kind == "space" else None  # the only kind that a free account may create
            repo_id = api.create_repo(name, repo_type=kind, private=private, space_sdk=sdk, exist_ok=True).repo_id
            # Creating also succeeds for a repository that exists and can only be read.
            api.auth_check(repo_id, repo_type=kind, write=True)
            if private and not api.repo_info(repo_id, repo_type=kind).private:
                logger.warning(
                    "%s is public, and stays so: only a new repository is made private. "
                    "To hide what is pushed there, change its settings on the Hub.",
                    repo_id,
                )
            if branch:
                api.create_branch(repo_id, branch=branch, repo_type=kind, exist_ok=True)
        return cls(api, repo_id, kind, branch)

    def paths(self) -> list[str]:
        with _explained(self.id):
            return self.api.list_repo_files(self.id, repo_type=self.kind, revision=self.branch)

    def download(self, path: str, folder: Path) -> None:
        with _explained(self.id):
            self.api.hf_hub_download(self.id, path, repo_type=self.kind, revision=self.branch, local_dir=folder)

    def is_copy_of_main(self) -> bool:
        """As a new branch is."""
        if self.branch in (None, "main"):
            return False
        with _explained(self.id):
            own, main = (self.api.repo_info(self.id, repo_type=self.kind, revision=at) for at in (self.branch, None))
        return own.sha == main.sha

    def upload(self, files: Mapping[str, Path | bytes], message: str, replaces: Iterable[str] = ()) -> str:
        """Make one commit, and return its address. The earlier files in `replaces` go."""
        with _explained(self.id):
            operations: list[CommitOperation] = [
                *(CommitOperationAdd(path, content) for path, content in files.items()),
                *(CommitOperationDelete(path) for path in replaces if path not in files),
            ]
            commit = self.api.create_commit(
                self.id, operations, commit_message=message, repo_type=self.kind, revision=self.branch
            )
        return commit.commit_url


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except HFValidationError as error:
        raise KpaError(f"{name!r} is not a Hub id. Write NAMESPACE/NAME in letters, digits, - and _.") from error
    except Exception as error:  # the client lets its transport's own errors through
        status = error.response.status_code if isinstance(error, HfHubHTTPError) else None
        if status == 401:
            raise KpaError(f"The Hub refused the token for {name}. {_LOG_IN}") from error
        if status == 402:
            raise KpaError(f"The account's plan doesn't allow {name}. Check its storage and billing.") from error
        if status == 403:
            raise KpaError(f"The token may not write to {name}. Check the namespace. {_LOG_IN}") from error
        cause = " ".join(str(error.__cause__ or error).split()) if status is None else " ".join(str(error).split())
        raise KpaError(f"Could not push to {name} ({cause.rstrip('.')}). Check the connection.") from error
