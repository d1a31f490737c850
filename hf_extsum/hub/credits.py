"""The data and the papers behind the shipped models."""

from typing import NamedTuple


class Data(NamedTuple):
    name: str
    terms: str
    hub_id: str | None = None
    languages: str = "en"


class Method(NamedTuple):
    name: str
    summary: str
    paper: str
    limits: str


_NEWS_TERMS = "The articles and highlights are their publishers' copyright"
_DUC_TERMS = "Needs a signed agreement with [NIST](https://duc.nist.gov); the documents are their publishers' copyright"
_REPORTED = ", as reported: the licence's own file was not seen"

DATA = {
    "glove": Data("GloVe 6B (Pennington et al. 2014), as the starting word vectors", "Public domain (PDDL)"),
    "cnndm": Data("CNN/Daily Mail: about 45,000 training articles", _NEWS_TERMS, "abisee/cnn_dailymail"),
    "cnn-few": Data("CNN/Daily Mail: up to 700 training articles", _NEWS_TERMS, "abisee/cnn_dailymail"),
    "duc": Data("DUC 2001, 2002 and 2006", _DUC_TERMS),
    "duc2004": Data("DUC 2004", _DUC_TERMS),
    "duc2007": Data("DUC 2007", _DUC_TERMS),
    "scitldr": Data("SciTLDR (Cachola et al. 2020)", f"Apache-2.0{_REPORTED}", "allenai/scitldr"),
    "squality": Data("SQuALITY (nyu-mll/SQuALITY)", "CC BY 4.0; the stories are from Project Gutenberg"),
    "qmsum": Data("QMSum (Yale-LILY/QMSum)", f"MIT{_REPORTED}"),
    "elife": Data("eLife articles, by their authors", "CC BY 3.0 or 4.0, or CC0, by article"),
    "rust-rfcs": Data("Rust RFCs (rust-lang/rfcs)", "In the process of being licensed under MIT or Apache-2.0"),
    "eips": Data("Ethereum Improvement Proposals (ethereum/EIPs and ethereum/ERCs)", "CC0 1.0"),
    "keps": Data("Kubernetes Enhancement Proposals (kubernetes/enhancements)", f"Apache-2.0{_REPORTED}"),
    "wikipedia": Data(
        "Wikipedia, by its contributors; the Japanese by way of NICT", "CC BY-SA", None, "en hi ja ko zh"
    ),
    "billsum": Data("BillSum (Kornilova and Eidelman 2019)", "Its source states none; the bills are the US Congress's"),
    "in-abs": Data("IN-Abs (Shukla et al. 2022), Indian Supreme Court judgments", "Its repository states none"),
    "convosumm": Data("ConvoSumm's mail threads (Fabbri et al. 2021)", f"CC BY-SA 4.0{_REPORTED}"),
    "klexikon": Data("Klexikon (Aumiller and Gertz 2022)", "CC BY-SA", None, "de"),
    "orangesum": Data(
        "OrangeSum (Kamal Eddine et al. 2020)", f"CC BY-SA 4.0{_REPORTED}; third parties' news", None, "fr"
    ),
    "indosum": Data("IndoSum (Kurniawan and Louvan 2018)", "Apache-2.0; third parties' news", None, "id"),
    "vcsum": Data("VCSum (Wu et al. 2023)", "MIT", None, "zh"),
    "d2l": Data("Dive into Deep Learning (Zhang et al.), in its Turkish translation", "CC BY-SA 4.0", None, "tr"),
    "minilm": Data("sentence-transformers/all-MiniLM-L6-v2, as starting word vectors for questions", "Apache-2.0"),
    "squad": Data("SQuAD 1.1 (Rajpurkar et al. 2016)", "CC BY-SA 4.0", "rajpurkar/squad"),
    "qed": Data("QED (Lamm et al. 2021)", "CC BY-SA 3.0 and GFDL"),
    "selqa": Data("SelQA (Jurczyk et al. 2016)", f"Apache-2.0{_REPORTED}; the text is Wikipedia's"),
    "hotpotqa": Data("HotpotQA (Yang et al. 2018)", "CC BY-SA 4.0"),
    "tydiqa": Data("TyDi QA (Clark et al. 2020)", f"Apache-2.0{_REPORTED}; the text is Wikipedia's", None, "en ko sw"),
    "cmrc": Data("CMRC 2018 (Cui et al. 2019)", "CC BY-SA 4.0", None, "zh"),
    "jaquad": Data("JaQuAD (So et al. 2022)", "CC BY-SA 3.0", None, "ja"),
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
        "It favours a document's own abstract, sentences near the start, and ones that repeat its common words.",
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
        "On a single news article, the shipped SRSum models score about as well as its first three sentences.",
    ),
}
