"""NeuSum's settings."""

from huggingface_hub.dataclasses import strict

from ..configuration import ExtractiveConfig


@strict
class NeuSumConfig(ExtractiveConfig):
    """
    Args:
        sentence_hidden_size: Units of the sentence BiGRU, in each direction.
        document_hidden_size: Units of the document BiGRU, in each direction.
        extractor_hidden_size: Units of the GRU that remembers what was selected.
        scorer_hidden_size: Units of the scorer's hidden layer.
        word_dropout: Share of words that training reads as unknown.
        sentence_dropout: Dropout on the sentence encoder's output.
        document_dropout: Dropout on the document encoder's output.
        use_history: False scores each sentence once and takes the best, as score-then-select systems do.
        temperature: tau, which sharpens the gains into the target distribution Q.
        kl_direction: "target_model" is KL(Q || P); "model_target" is the poster's KL(P || Q).
        max_oracle_sentences: The largest set that the oracle may choose.
        num_sentences: The length of a summary when no budget is given.
    """

    model_type = "neusum"

    max_train_sentences: int | None = 80
    max_sentence_tokens: int = 100
    sentence_hidden_size: int = 128
    document_hidden_size: int = 128
    extractor_hidden_size: int = 256
    scorer_hidden_size: int = 256
    word_dropout: float | int = 0.0
    sentence_dropout: float | int = 0.3
    document_dropout: float | int = 0.2
    use_history: bool = True
    temperature: float | int = 20.0
    kl_direction: str = "target_model"
    max_oracle_sentences: int = 5
    num_sentences: int = 3

    def validate_settings(self) -> None:
        self.require_positive("sentence_hidden_size", "document_hidden_size", "extractor_hidden_size")
        self.require_positive("scorer_hidden_size", "temperature", "max_oracle_sentences", "num_sentences")
        self.require_share("word_dropout", "sentence_dropout", "document_dropout")
        if self.use_query:
            raise ValueError("NeuSum cannot use a query; leave use_query off.")
        if self.kl_direction not in ("target_model", "model_target"):
            raise ValueError(f"kl_direction must be 'target_model' or 'model_target', not {self.kl_direction!r}.")
