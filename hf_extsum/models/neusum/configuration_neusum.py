"""NeuSum's settings."""

from typing import Any, ClassVar

from huggingface_hub.dataclasses import strict

from ..configuration import ExtractiveConfig


@strict
class NeuSumConfig(ExtractiveConfig):
    """`earlier_defaults` has the paper's value of each setting that departs from it; docs/neusum.md says why.

    Args:
        sentence_hidden_size: Units of the sentence BiGRU, in each direction.
        document_hidden_size: Units of the document BiGRU, in each direction.
        extractor_hidden_size: Units of the GRU that remembers what was selected.
        scorer_hidden_size: Units of the scorer's hidden layer.
        word_dropout: Share of words that training reads as unknown.
        sentence_dropout: Dropout on the sentence encoder's output.
        document_dropout: Dropout on the document encoder's output.
        initial_gain: The gain of the Xavier normal weights that training starts from.
        count_mentions: Whether the encoder reads, beside each word's vector, how often the input repeats the word.
        use_history: False scores each sentence once and takes the best, as score-then-select systems do.
        multiply_state: Whether the scorer also reads a product of the extractor's state and the sentence.
        use_overlap: Whether the scorer also reads how much of a sentence's wording is already selected.
        normalize_scorer: Whether the input of the scorer's tanh is normalized, which keeps it from saturating.
        own_picks: Whether training follows the model's own picks, for `num_sentences` steps, and not the oracle's.
        rouge1_weight: The weight of ROUGE-1 in the gains, where ROUGE-2 has 1.
        temperature: tau, which sharpens the gains into the target distribution Q.
        kl_direction: "target_model" is KL(Q || P); "model_target" is the poster's KL(P || Q).
        max_oracle_sentences: The largest set that the oracle may choose.
        num_sentences: The length of a summary when no budget is given.
    """

    model_type = "neusum"

    earlier_defaults: ClassVar[dict[str, Any]] = {
        "sentence_hidden_size": 128,
        "document_hidden_size": 128,
        "extractor_hidden_size": 256,
        "scorer_hidden_size": 256,
        "sentence_dropout": 0.3,
        "document_dropout": 0.2,
        "initial_gain": 3**0.5,
        "count_mentions": False,
        "multiply_state": False,
        "use_overlap": False,
        "normalize_scorer": False,
        "own_picks": False,
        "rouge1_weight": 0.0,
        "temperature": 20.0,
        "kl_direction": "target_model",
    }

    max_train_sentences: int | None = 80
    max_sentence_tokens: int = 100
    sentence_hidden_size: int = 32
    document_hidden_size: int = 48
    extractor_hidden_size: int = 64
    scorer_hidden_size: int = 64
    word_dropout: float | int = 0.0
    sentence_dropout: float | int = 0.1
    document_dropout: float | int = 0.0
    initial_gain: float | int = 1.0
    count_mentions: bool = True
    use_history: bool = True
    multiply_state: bool = True
    use_overlap: bool = True
    normalize_scorer: bool = True
    own_picks: bool = True
    rouge1_weight: float | int = 0.5
    temperature: float | int = 5.0
    kl_direction: str = "model_target"
    max_oracle_sentences: int = 5
    num_sentences: int = 3

    def validate_settings(self) -> None:
        self.require_positive("sentence_hidden_size", "document_hidden_size", "extractor_hidden_size")
        self.require_positive("scorer_hidden_size", "temperature", "max_oracle_sentences", "num_sentences")
        self.require_positive("initial_gain")
        self.require_share("word_dropout", "sentence_dropout", "document_dropout", "rouge1_weight")
        if self.use_query:
            raise ValueError("NeuSum cannot use a query; leave use_query off.")
        if self.kl_direction not in ("target_model", "model_target"):
            raise ValueError(f"kl_direction must be 'target_model' or 'model_target', not {self.kl_direction!r}.")
