"""CoverSum's settings."""

from dataclasses import dataclass

from ..settings import Settings


@dataclass(kw_only=True, eq=False, repr=False)
class CoverSumSettings(Settings):
    """
    Args:
        hidden_size: The width of a word's state.
        sentence_hidden_size: The width of a sentence's state.
        word_dropout: Share of an input's distinct words that training reads as unknown.
        dropout: Dropout on the sentence states.
        bigram_weight: What an expected bigram match is worth in word matches, when the length is free or counted
            in sentences.
        budget_bigram_weight: The same under a budget of words or bytes.
        length_factor: Scales the predicted reference length. Above 1, summaries of the model's own length grow.
        length_floor: Without a query, the predicted length is at least this times a power of the input's.
        max_reference_words: The most that the predicted length can be.
        reading_penalty: The share of its value that a sentence loses for each fault of readability.
        dangling_penalty: The share that it loses for leaning on a missing sentence. Under a budget of words or
            bytes there are more sentences to choose from, and that fault costs `reading_penalty` instead.
        length_exponent: The power of the input's words in `length_floor`'s floor.
        least_reference_words: The least that the predicted length can be, unless that is over a third of the input.
        least_length_share: With no budget, a summary goes on until it has this share of the higher of those two floors.
        search_by_yield: With no budget, whether sentences are taken by their worth for their length. Otherwise they
            are taken by what raises F1 most, and then exchanged, which scores about the same and takes longer.
        judges_sentences: Whether the network also says how likely each sentence is to be a signpost, a caption or
            boilerplate. Only the shipped recipe trains that.
        answer_embedding_size: The width of the answer network's word vectors. None leaves that network out, and
            then every query is taken for a topic.
        answer_hidden_size: The width of a word's state in the answer network.
    """

    vocab_size: int = 50_000
    use_query: bool = True
    hidden_size: int = 64
    sentence_hidden_size: int = 128
    word_dropout: float | int = 0.05
    dropout: float | int = 0.2
    bigram_weight: float | int = 1.5
    budget_bigram_weight: float | int = 4.0
    length_factor: float | int = 1.0
    length_floor: float | int = 1.5
    max_reference_words: int = 300
    reading_penalty: float | int = 0.25
    dangling_penalty: float | int = 0.12
    length_exponent: float | int = 0.5
    least_reference_words: int = 10
    least_length_share: float | int = 0.0
    search_by_yield: bool = False
    judges_sentences: bool = False
    answer_embedding_size: int | None = None
    answer_hidden_size: int = 48

    def validate_settings(self) -> None:
        self.require_positive("hidden_size", "sentence_hidden_size", "length_factor", "max_reference_words")
        self.require_positive("least_reference_words", "answer_embedding_size", "answer_hidden_size")
        self.require_share(
            "length_exponent", "least_length_share", "word_dropout", "dropout", "reading_penalty", "dangling_penalty"
        )
        if min(self.bigram_weight, self.budget_bigram_weight) < 0:
            raise ValueError("bigram_weight and budget_bigram_weight must be 0 or more.")
        if self.max_sentence_tokens is not None:
            raise ValueError("CoverSum reads every word; leave max_sentence_tokens unset.")
