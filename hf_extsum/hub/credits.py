"""The data and the papers behind the shipped models."""

from typing import NamedTuple


class Data(NamedTuple):
    name: str
    terms: str
    hub_id: str | None = None


class Method(NamedTuple):
    name: str
    summary: str
    paper: str
    limits: str


_NEWS_TERMS = "The articles and highlights are their publishers' copyright"
_DUC_TERMS = "Needs a signed agreement with [NIST](https://duc.nist.gov); the documents are their publishers' copyright"

DATA = {
    "glove": Data("GloVe 6B (Pennington et al. 2014), as the starting word vectors", "Public domain (PDDL)"),
    "cnndm": Data("CNN/Daily Mail: about 45,000 training articles", _NEWS_TERMS, "abisee/cnn_dailymail"),
    "cnn-few": Data("CNN/Daily Mail: up to 600 training articles", _NEWS_TERMS, "abisee/cnn_dailymail"),
    "duc": Data("DUC 2001, 2002 and 2006", _DUC_TERMS),
    "duc2004": Data("DUC 2004", _DUC_TERMS),
    "duc2007": Data("DUC 2007", _DUC_TERMS),
    "scitldr": Data("SciTLDR", "Apache-2.0", "allenai/scitldr"),
    "squality": Data("SQuALITY (nyu-mll/SQuALITY)", "CC BY 4.0; the stories are from Project Gutenberg"),
    "qmsum": Data("QMSum (Yale-LILY/QMSum)", "MIT"),
}

# What the keys of a shipped model's results stand for: (name, id, split).
SCORED_ON = {
    "cnndm/sentences": ("CNN/Daily Mail, part of the test split", "abisee/cnn_dailymail", "test"),
    "cnndm/raw:train[:500]": ("Raw CNN articles, set aside from training", "abisee/cnn_dailymail", "train"),
    "duc/2004": ("DUC 2004, 665 bytes", "duc2004", "test"),
    "duc/2007": ("DUC 2007, 250 words", "duc2007", "test"),
    "other/scitldr": ("SciTLDR, at the model's own length", "allenai/scitldr", "validation"),
    "other/squality": ("SQuALITY, at the model's own length", "squality", "validation"),
    "other/qmsum": ("QMSum, at the model's own length", "qmsum", "validation"),
}

METHODS = {
    "coversum": Method(
        "CoverSum",
        "predicts which words and bigrams a person's summary would hold, and picks the set of sentences that covers "
        "them best. It takes one document or many",
        "",
        "It favours sentences near the start, and ones that repeat the text's common words.",
    ),
    "neusum": Method(
        "NeuSum",
        "picks sentences one at a time, and scores the rest again after each. It is meant for one document",
        """@inproceedings{zhou2018neusum,
  title = {Neural Document Summarization by Jointly Learning to Score and Select Sentences},
  author = {Zhou, Qingyu and Yang, Nan and Wei, Furu and Huang, Shaohan and Zhou, Ming and Zhao, Tiejun},
  booktitle = {Proceedings of ACL},
  year = {2018}
}""",
        "Training reads the first 80 sentences of a text, so it seldom chooses well from later ones.",
    ),
    "srsum": Method(
        "SRSum",
        "scores each sentence by its relations to its neighbours, the title and any query, and skips repeats. It is "
        "meant for several articles on one topic",
        """@article{ren2018srsum,
  title = {Sentence Relations for Extractive Summarization with Deep Neural Networks},
  author = {Ren, Pengjie and Chen, Zhumin and Ren, Zhaochun and Wei, Furu and Nie, Liqiang and Ma, Jun and
            de Rijke, Maarten},
  journal = {ACM Transactions on Information Systems},
  year = {2018}
}""",
        "On a single news article, the shipped SRSum models score below its first three sentences.",
    ),
}
