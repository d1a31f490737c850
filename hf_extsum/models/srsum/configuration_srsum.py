"""SRSum's settings."""

from typing import Any, ClassVar

from huggingface_hub.dataclasses import strict

from ..configuration import ExtractiveConfig

_MOST_SCALE = 40  # the attentions' exponentials, and their squares, must fit single precision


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
        use_matches: Each relation also counts the words and bigrams that recur. The paper has no such part.
        use_match_levels: The MLP also gets the input's mean matches, which tell one topic's cluster from a mixed lot.
        use_context_network: False leaves the context to the matches and the hand-crafted features.
        use_title_network: The same for the title.
        use_query_network: The same for the query.
        normalize_relations: Centres the sentence vectors, and standardises the relations' scores, within each input.
        identity_start: A new model's CNN, LSTM and bilinear matrices start near the identity, and its output near 0.
        attention_scale: What the attentions multiply their cosines by. 1 is the paper's.
        word_attention: CSRSum's attention over a context sentence's bigrams; without it, their maximum.
        sentence_attention: CSRSum's attention over the context's LSTM states; without it, their mean.
        title_attention: TSRSum's attention over the title's bigrams; without it, their maximum.
        query_attention: QSRSum's attention over the query's sentences; without it, their mean.
        context_before: m, the number of preceding sentences.
        context_after: n, the number of following sentences.
        first_hidden_size: Units in the MLP's first layer.
        second_hidden_size: Units in its second.
        embedding_dropout: Dropout on the word vectors. 0.5 is the paper's.
        length_exponent: A target is the sentence's ROUGE-2 recall over its length to this power. 0 is the paper's.
        novelty: lambda. A sentence is passed over if more than 1 - lambda of it repeats the summary's bigrams.
        num_sentences: The length of one document's summary when no budget is given.
        num_cluster_sentences: The same for several documents.
    """

    model_type = "srsum"
    earlier_defaults: ClassVar[dict[str, Any]] = {
        "use_matches": False,
        "normalize_relations": False,
        "identity_start": False,
        "attention_scale": 1.0,
        "embedding_dropout": 0.5,
        "length_exponent": 0.0,
        "novelty": 0.7,
    }

    max_sentence_tokens: int = 100
    use_prior: bool = True
    use_context: bool = True
    use_title: bool = True
    use_query: bool = True
    use_surface: bool = True
    use_handcrafted: bool = False
    use_matches: bool = True
    use_match_levels: bool = False
    use_context_network: bool = True
    use_title_network: bool = True
    use_query_network: bool = True
    normalize_relations: bool = True
    identity_start: bool = True
    attention_scale: float | int = 15.0
    word_attention: bool = True
    sentence_attention: bool = True
    title_attention: bool = True
    query_attention: bool = True
    context_before: int = 4
    context_after: int = 4
    first_hidden_size: int = 100
    second_hidden_size: int = 50
    embedding_dropout: float | int = 0.2
    length_exponent: float | int = 0.75
    novelty: float | int = 0.8
    num_sentences: int = 3
    num_cluster_sentences: int = 5

    @property
    def relations(self) -> list[str]:
        return [name for name in ("context", "title", "query") if getattr(self, f"use_{name}")]

    @property
    def feature_sizes(self) -> dict[str, int]:
        """The width of each part of the MLP's input that is switched on, in the order of Equation 3."""
        sizes = {
            "context": 2 * (self.use_context and self.use_context_network),
            "title": int(self.use_title and self.use_title_network),
            "query": int(self.use_query and self.use_query_network),
            "prior": self.embedding_size * self.use_prior,
            "surface": 4 * self.use_surface,
            "handcrafted": 6 * self.use_handcrafted,
            "matches": 2 * len(self.relations) * self.use_matches,
            "match_levels": 2 * len(self.relations) * (self.use_matches and self.use_match_levels),
        }
        return {name: size for name, size in sizes.items() if size}

    def validate_settings(self) -> None:
        self.require_positive("first_hidden_size", "second_hidden_size", "num_sentences", "num_cluster_sentences")
        self.require_share("embedding_dropout", "length_exponent", "novelty")
        if min(self.context_before, self.context_after) < 0 or not self.context_before + self.context_after:
            raise ValueError("context_before and context_after must be 0 or more, and one of them above 0.")
        if not self.feature_sizes:
            raise ValueError("Every sub-model is switched off; turn on use_surface or another.")
        if not 0 < self.attention_scale <= _MOST_SCALE:
            raise ValueError(f"attention_scale must be above 0 and at most {_MOST_SCALE}, not {self.attention_scale}.")
        for name in self.relations:
            if not (getattr(self, f"use_{name}_network") or self.use_matches or self.use_handcrafted):
                raise ValueError(f"use_{name} needs use_{name}_network, use_matches or use_handcrafted.")
