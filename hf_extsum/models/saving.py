"""A model with its words and its provenance, which are saved, loaded and published together."""

import hashlib
import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Self

from huggingface_hub import CommitInfo
from safetensors import SafetensorError
from torch import nn
from transformers import PreTrainedModel
from transformers.utils import PROCESSOR_NAME, cached_file, logging
from transformers.utils.hub import resolve_revision

from ..hub import shim
from ..hub.card_edits import export_card
from ..hub.provenance import Provenance
from ..hub.upload import Repository
from .configuration import ExtractiveConfig
from .processing import HUB_KEYWORDS, ExtractiveProcessor

_PUSH_KEYWORDS = ("repo_id", "private", "token", "commit_message", "create_pr")
_QUIET = threading.RLock()


class StoredModel(shim.InstalledCode, PreTrainedModel):
    config: ExtractiveConfig

    def __init__(self, config: ExtractiveConfig) -> None:
        super().__init__(config)
        self.embeddings = nn.Embedding(config.vocab_size, config.embedding_size)
        # The table means nothing without its words, so the processor is saved and loaded with the model.
        self.processor: ExtractiveProcessor | None = None
        self.provenance = Provenance()

    def post_init(self) -> None:
        super().post_init()
        self._freeze_as_set()

    def word_tables(self) -> list[nn.Embedding]:
        """Every table that has a row for each word."""
        tables = (module for module in self.modules() if isinstance(module, nn.Embedding))
        return [table for table in tables if table.num_embeddings == self.config.vocab_size]

    def _freeze_as_set(self) -> None:
        for table in self.word_tables():
            table.requires_grad_(not self.config.freeze_embeddings)

    def require_processor(self) -> ExtractiveProcessor:
        if self.processor is None:
            raise ValueError(f"The model has no vocabulary: its folder lacks {PROCESSOR_NAME}, or none was given.")
        return self.processor

    def set_processor(self, processor: ExtractiveProcessor) -> None:
        if len(processor.words) != self.config.vocab_size:
            raise ValueError(
                f"The processor has {len(processor.words):,} words and the model {self.config.vocab_size:,}; "
                "they do not belong together."
            )
        self.processor = processor

    def get_input_embeddings(self) -> nn.Embedding:
        return self.embeddings

    def set_input_embeddings(self, value: nn.Embedding) -> None:
        self.embeddings = value

    def save_pretrained(self, save_directory: str | os.PathLike[str], *args: Any, **kwargs: Any) -> None:
        """Saves the weights, the config, the processor and the module that `trust_remote_code` loads."""
        if Path(save_directory).is_file():
            raise ValueError(f"{save_directory} is a file; give a folder to save the model in.")
        wants_push = kwargs.pop("push_to_hub", False)
        pushing = {name: kwargs.pop(name) for name in _PUSH_KEYWORDS if name in kwargs}
        names = type(self.config).__name__, type(self).__name__
        self.config.update(shim.config_entries(*names))
        if kwargs.get("is_main_process", True):
            shim.write_shim(save_directory, *names)
            if self.processor is not None:
                self.processor.save_pretrained(save_directory)
            self.current_provenance().save(save_directory)
        with quietly():
            super().save_pretrained(save_directory, *args, **kwargs)
        if wants_push and kwargs.get("is_main_process", True):
            self.push_to_hub(**{"repo_id": Path(save_directory).resolve().name, **pushing})

    def fingerprint(self, *, weights: bool = True) -> str:
        """The same for the same weights, settings and words, whatever the model is called and wherever it lies."""
        # Settings at their first defaults are left out, so that a release may add one, and so is the folder's layout.
        changed = {
            name: value
            for name, value in self.config.settings().items()
            if value != self.config.earlier_defaults.get(name, getattr(type(self.config), name))
            and name != "format_version"
        }
        digest = hashlib.sha256(repr((changed, self.processor and self.processor.words)).encode())
        for weight in self.state_dict().values() if weights else ():
            digest.update(weight.float().numpy(force=True).tobytes())
        return digest.hexdigest()

    def current_provenance(self) -> Provenance:
        return self.provenance.as_of(self.fingerprint())

    def export(
        self, folder: Path, repo_id: str, present: Path, *, tags: Any = None, card_folder: str | None = None
    ) -> None:
        """Writes all that is published. The card keeps the edits of the one in `present`, or else in `card_folder`."""
        self.require_processor()
        self.save_pretrained(folder)
        tags = [*(self.model_tags or ()), *([tags] if isinstance(tags, str) else tags or ())]
        home = Path(card_folder or self.name_or_path or folder)
        export_card(folder, self.current_provenance(), self.config, repo_id, home=home, present=present, tags=tags)

    def push_to_hub(
        self,
        repo_id: str,
        *,
        private: bool | None = None,
        token: str | bool | None = None,
        tags: list[str] | str | None = None,
        card_folder: str | None = None,
        max_shard_size: object = None,
        **commit: Any,
    ) -> CommitInfo:
        """Publishes the model. `commit` takes `commit_message`, `commit_description`, `revision` and `create_pr`."""
        repository = Repository(repo_id, token=token, private=private)
        return repository.publish(partial(self.export, tags=tags, card_folder=card_folder), **commit)

    @classmethod
    def from_pretrained(
        cls, pretrained_model_name_or_path: str | os.PathLike[str], *args: Any, **kwargs: Any
    ) -> Self | tuple[Self, dict[str, Any]]:
        """Loads a model whole, with its processor, or raises: transformers alone would fill gaps with noise."""
        path = pretrained_model_name_or_path
        # Resolved once, so that every file is of one commit and an unreachable Hub is tried only once.
        reaching = {name: kwargs[name] for name in ("token", "local_files_only", "cache_dir") if name in kwargs}
        kwargs["revision"] = resolve_revision(path, kwargs.get("revision"), **reaching)
        hub_keywords = {name: kwargs[name] for name in HUB_KEYWORDS if kwargs.get(name) is not None}
        wants_info = kwargs.pop("output_loading_info", False)
        kwargs["ignore_mismatched_sizes"] = True  # reported below, with the other kinds of damage
        try:
            with quietly():
                model, info = super().from_pretrained(path, *args, output_loading_info=True, **kwargs)
        except SafetensorError as error:
            raise OSError(f"The checkpoint {path} is damaged: its weights cannot be read ({error}).") from error
        _check_whole(model, info, path)
        for parameter in model.parameters():
            # Weights mapped from the file are not aligned, which changes the last digits of matrix products.
            parameter.data = parameter.data.clone()
        model._freeze_as_set()
        find = partial(cached_file, path, _raise_exceptions_for_missing_entries=False, **hub_keywords)
        if find(PROCESSOR_NAME):
            model.set_processor(ExtractiveProcessor.from_pretrained(path, **hub_keywords))
        model.provenance = Provenance.load(find)
        return (model, info) if wants_info else model


@contextmanager
def quietly() -> Iterator[None]:
    """Hides transformers' progress bars, and its report of faults that we raise. Other threads keep theirs."""
    thread, logger, previous = threading.get_ident(), logging.get_logger("transformers.modeling_utils"), None

    def bar(factory: Any, args: Any, kwargs: Any) -> Any:
        if threading.get_ident() == thread:
            return logging.EmptyTqdm(*args, **kwargs)
        return previous(factory, args, kwargs) if previous else factory(*args, **kwargs)

    def is_shown(record: Any) -> bool:
        return record.thread != thread or "LOAD REPORT" not in record.getMessage()

    with _QUIET:  # or two threads could each put back the other's hook
        previous = logging.set_tqdm_hook(bar)
        logger.addFilter(is_shown)
        try:
            yield
        finally:
            logger.removeFilter(is_shown)
            logging.set_tqdm_hook(previous)


def _check_whole(model: nn.Module, info: Mapping[str, Any], path: str | os.PathLike[str]) -> None:
    faults = {
        "is missing": info["missing_keys"],
        "is not in the config": info["unexpected_keys"],
        "has the wrong shape": [name for name, *_ in info["mismatched_keys"]],
        "is not finite": [name for name, weight in model.named_parameters() if not weight.isfinite().all()],
    }
    for fault, names in faults.items():
        if names:
            raise OSError(f"The checkpoint {path} is damaged: the weight {min(names)} {fault}.")
