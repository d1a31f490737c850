"""The network that finds the sentences that answer a question. `docs/answer-network.md` explains the method."""
