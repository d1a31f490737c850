"""The base of every model's config."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from huggingface_hub.dataclasses import strict
from transformers import PreTrainedConfig

from ..hub.shim import InstalledCode
from .settings import Settings


@strict
class ExtractiveConfig(Settings, InstalledCode, PreTrainedConfig):
    """`Settings`, as transformers saves and loads them."""

    # For each setting that was added or whose default has changed: its value in the models that came before.
    earlier_defaults: ClassVar[dict[str, Any]] = {}

    @classmethod
    def from_dict(cls, config_dict: dict[str, Any], **kwargs: Any) -> Any:
        """A saved model that lacks a setting goes on as it was trained."""
        return super().from_dict(cls.earlier_defaults | config_dict, **kwargs)

    def settings(self) -> dict[str, Any]:
        """The model's own settings, without transformers'."""
        return {name: value for name, value in super().settings().items() if name not in _OF_TRANSFORMERS}

    def with_settings(self, settings: Mapping[str, Any]) -> Self:
        """A checked copy with some settings changed. transformers would take a misspelt name for a new one."""
        known = self.settings()
        for name in settings.keys() - known:
            raise ValueError(f"{type(self).__name__} has no setting {name!r}; choose from {', '.join(known)}.")
        return type(self)(**{**self.to_dict(), **settings})


_OF_TRANSFORMERS = PreTrainedConfig.__dataclass_fields__
