"""The settings that every model has."""

from collections.abc import Mapping
from typing import Any, Self

from huggingface_hub.dataclasses import strict
from transformers import PreTrainedConfig

from ..hub.shim import InstalledCode

FORMAT_VERSION = 1


@strict
class ExtractiveConfig(InstalledCode, PreTrainedConfig):
    """
    Args:
        format_version: The layout of the saved folder.
        vocab_size: Rows of the embedding table. From GloVe, the most that training may keep.
        embedding_size: The width of the word vectors.
        freeze_embeddings: Whether training leaves the word vectors as they are.
        use_query: Whether the model takes a query. Training from GloVe turns it off if the data has none.
        max_train_sentences: Training reads this many sentences of each document; summarizing reads all.
        max_sentence_tokens: The network reads this many tokens of each sentence; summaries hold it whole.
    """

    format_version: int = FORMAT_VERSION
    vocab_size: int = 40_000
    embedding_size: int = 50
    freeze_embeddings: bool = False
    use_query: bool = False
    max_train_sentences: int | None = None
    max_sentence_tokens: int | None = None

    def validate_shared_settings(self) -> None:
        if self.format_version > FORMAT_VERSION:
            raise ValueError(
                f"This model has format version {self.format_version} and this release reads up to "
                f"{FORMAT_VERSION}; upgrade hf-extsum."
            )
        self.require_positive("vocab_size", "embedding_size", "max_train_sentences", "max_sentence_tokens")

    def settings(self) -> dict[str, Any]:
        """The model's own settings, without transformers'."""
        names = (name for name in self.__dataclass_fields__ if name not in PreTrainedConfig.__dataclass_fields__)
        return {name: getattr(self, name) for name in names}

    def with_settings(self, settings: Mapping[str, Any]) -> Self:
        """A checked copy with some settings changed. transformers would take a misspelt name for a new one."""
        known = self.settings()
        for name in settings.keys() - known:
            raise ValueError(f"{type(self).__name__} has no setting {name!r}; choose from {', '.join(known)}.")
        return type(self)(**{**self.to_dict(), **settings})

    def require_positive(self, *names: str) -> None:
        for name in names:
            if (value := getattr(self, name)) is not None and not value > 0:
                raise ValueError(f"{name} must be above 0, not {value}.")

    def require_share(self, *names: str) -> None:
        for name in names:
            if not 0 <= (value := getattr(self, name)) <= 1:
                raise ValueError(f"{name} must lie between 0 and 1, not {value}.")
