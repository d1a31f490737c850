"""The `Trainer`'s own pushing would upload its whole folder: logs, pickles, and whatever else lies there."""

import warnings
from pathlib import Path
from typing import Any

from transformers import Trainer

from ..hub.card import save_card
from ..hub.upload import require_token


class PublishingTrainer(Trainer):
    """Writes the model's card, and publishes exactly what `model.push_to_hub` does."""

    def create_model_card(self, **_: Any) -> None:
        if self.args.should_save:
            save_card(Path(self.args.output_dir), self.model.current_provenance(), self.model.config)

    def init_hf_repo(self, token: str | None = None, private: bool | None = None) -> None:
        """Only makes sure, before hours of training, that there is a token."""
        if self.is_world_process_zero():
            require_token(token or self.args.hub_token)

    def push_to_hub(
        self,
        commit_message: str | None = "End of training",
        blocking: bool = True,
        token: str | None = None,
        revision: str | None = None,
        private: bool | None = None,
        **kwargs: Any,
    ) -> Any:
        """Pushes to `hub_model_id`, or else to a repository named like the output folder."""
        self.save_model(_internal_call=True)
        self.create_model_card()
        return self._push(commit_message, token, revision, private, kwargs.get("tags"))

    def _push_from_checkpoint(self, checkpoint_folder: str) -> None:
        if self.args.hub_strategy != "end":
            try:
                self._push(f"Training, step {self.state.global_step}", None, None, None, None)
            except OSError as error:  # the checkpoint is safe on disk, and the last push will raise
                warnings.warn(str(error), stacklevel=1)

    def _push(
        self, message: str | None, token: str | None, revision: str | None, private: bool | None, tags: Any
    ) -> Any:
        if not self.is_world_process_zero():
            return None
        return self.model.push_to_hub(
            self.args.hub_model_id or Path(self.args.output_dir).resolve().name,
            commit_message=message,
            token=token or self.args.hub_token,
            revision=revision or self.args.hub_revision,
            private=self.args.hub_private_repo if private is None else private,
            tags=[tags] if isinstance(tags, str) else tags,
            card_folder=self.args.output_dir,
        )
