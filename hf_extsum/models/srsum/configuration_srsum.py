"""SRSum's settings."""

from huggingface_hub.dataclasses import strict

from ..configuration import ExtractiveConfig


@strict
class SRSumConfig(ExtractiveConfig):
    """
    Args:
        use_prior: PriorSum, the sentence's own meaning.
        use_context: CSRSum, its relation to the sentences around it.
        use_title: TSRSum, its relation to the title.
        use_query: QSRSum, its relation to the query.
        use_surface: SFSum, the four surface features of Table 2.
        use_handcrafted: The cosine features of Table 10, which the paper compares with the learnt relations.
        use_query_network: False leaves the query to the hand-crafted features alone.
        word_attention: CSRSum's attention over a context sentence's bigrams; without it, their maximum.
        sentence_attention: CSRSum's attention over the context's LSTM states; without it, their mean.
        title_attention: TSRSum's attention over the title's bigrams; without it, their maximum.
        query_attention: QSRSum's attention over the query's sentences; without it, their mean.
        context_before: m, the number of preceding sentences.
        context_after: n, the number of following sentences.
        first_hidden_size: Units in the MLP's first layer.
        second_hidden_size: Units in its second.
        embedding_dropout: Dropout on the word vectors.
        length_exponent: A target is the sentence's ROUGE-2 recall over its length to this power. 0 is the paper's.
        novelty: lambda. A sentence is passed over if more than 1 - lambda of it repeats the summary's bigrams.
        num_sentences: The length of one document's summary when no budget is given.
        num_cluster_sentences: The same for several documents.
    """

    model_type = "srsum"

    max_sentence_tokens: int = 100
    use_prior: bool = True
    use_context: bool = True
    use_title: bool = True
    use_query: bool = True
    use_surface: bool = True
    use_handcrafted: bool = False
    use_query_network: bool = True
    word_attention: bool = True
    sentence_attention: bool = True
    title_attention: bool = True
    query_attention: bool = True
    context_before: int = 4
    context_after: int = 4
    first_hidden_size: int = 100
    second_hidden_size: int = 50
    embedding_dropout: float | int = 0.5
    length_exponent: float | int = 0.0
    novelty: float | int = 0.7
    num_sentences: int = 3
    num_cluster_sentences: int = 5

    @property
    def feature_sizes(self) -> dict[str, int]:
        """The width of each part of the MLP's input that is switched on, in the order of Equation 3."""
        sizes = {
            "context": 2 * self.use_context,
            "title": int(self.use_title),
            "query": int(self.use_query and self.use_query_network),
            "prior": self.embedding_size * self.use_prior,
            "surface": 4 * self.use_surface,
            "handcrafted": 6 * self.use_handcrafted,
        }
        return {name: size for name, size in sizes.items() if size}

    def validate_settings(self) -> None:
        self.require_positive("first_hidden_size", "second_hidden_size", "num_sentences", "num_cluster_sentences")
        self.require_share("embedding_dropout", "length_exponent", "novelty")
        if min(self.context_before, self.context_after) < 0 or not self.context_before + self.context_after:
            raise ValueError("context_before and context_after must be 0 or more, and one of them above 0.")
        if not self.feature_sizes:
            raise ValueError("Every sub-model is switched off; turn on use_surface or another.")
        if self.use_query and not (self.use_query_network or self.use_handcrafted):
            raise ValueError("use_query needs use_query_network or use_handcrafted.")
