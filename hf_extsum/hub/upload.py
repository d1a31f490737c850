"""Uploads a folder that was made for the purpose, and says plainly why if it cannot."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from huggingface_hub import CommitInfo, HfApi, get_token
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
from huggingface_hub.utils import httpx, validate_repo_id


def require_token(token: str | bool | None) -> str:
    if found := token if isinstance(token, str) else token is not False and get_token():
        return found
    raise ValueError("Publishing needs a Hub token with write access: run `hf auth login`, or set HF_TOKEN.")


class Repository:
    """A model or a Space on the Hub, which is made if it is not there."""

    def __init__(self, repo_id: str, *, token: str | bool | None, private: bool | None, is_space: bool = False) -> None:
        validate_repo_id(repo_id)
        self.id, self.private, self.kind = repo_id, private, "space" if is_space else "model"
        self._api = HfApi(token=require_token(token))

    @property
    def url(self) -> str:
        return f"{self._api.endpoint}/{'spaces/' * (self.kind == 'space')}{self.id}"

    def publish(self, fill: Callable[[Path, str], None], **commit: Any) -> CommitInfo:
        """`fill` writes the files into a folder, given the repository's full id. They go up in one commit."""
        try:
            self._create()
            with tempfile.TemporaryDirectory() as folder:
                fill(Path(folder), self.id)
                if (
                    commit.get("revision")
                    and not commit["revision"].startswith("refs/")
                    and not commit.get("create_pr")
                ):
                    self._api.create_branch(self.id, branch=commit["revision"], repo_type=self.kind, exist_ok=True)
                return self._api.upload_folder(repo_id=self.id, folder_path=folder, repo_type=self.kind, **commit)
        except (httpx.HTTPError, OfflineModeIsEnabled, RuntimeError) as error:
            raise OSError(f"{self.id} was not published: {_cause(error, self._api.endpoint)}") from error

    def _create(self) -> None:
        where: dict[str, Any] = {"repo_type": self.kind, "space_sdk": "gradio" if self.kind == "space" else None}
        if self.private:
            try:
                self.id = self._api.create_repo(self.id, private=True, **where).repo_id
                return
            except HfHubHTTPError as error:
                if error.response.status_code not in (403, 409):
                    raise
        self.id = self._api.create_repo(self.id, private=self.private, exist_ok=True, **where).repo_id
        # The Hub ignores `private` for a repository that exists.
        if self.private and self._api.repo_info(self.id, repo_type=self.kind).private is False:
            raise ValueError(f"{self.id} exists and is public; make it private on the Hub, or choose another name.")


def _cause(error: BaseException, endpoint: str) -> str:
    while isinstance(error, RuntimeError) and error.__cause__:  # how a large file's failure arrives
        error = error.__cause__
    if isinstance(error, OfflineModeIsEnabled):
        return "HF_HUB_OFFLINE is set."
    if isinstance(error, httpx.TransportError):
        return f"the connection to {endpoint} failed ({error})."
    if (response := getattr(error, "response", None)) is None:
        return str(error)
    reasons = {401: "the token is not valid", 403: "the token may not write there"}
    reason = reasons.get(response.status_code) or getattr(error, "server_message", None) or response.reason_phrase
    return f"the Hub refused it ({response.status_code}): {reason}."
