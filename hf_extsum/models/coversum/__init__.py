"""CoverSum: predicts the words and bigrams of a summary, then picks the sentences that cover them best."""
