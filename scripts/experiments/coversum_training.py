"""CoverSum's two stages: first everything but DUC, then one epoch with it, which is all that a DUC fold repeats."""

from pathlib import Path
from typing import Any

from hf_extsum import CoverSumConfig
from hf_extsum.models.base import ExtractiveModel

from . import corpora
from .corpora import RAW_TRAIN, Corpora
from .runs import Rows, train

TEST_YEARS = ("2004", "2007")
ARGUMENTS: dict[str, Any] = {"bf16": True}


def mixture(data: Corpora, share: int) -> list[Rows]:
    """All but DUC. Meetings are long, so each stage takes its own third of the questions on them."""
    raw, abstracts = data.part(RAW_TRAIN), list(data.part("other/scitldr"))
    stories, meetings = list(data.part("other/squality")), list(data.part("other/qmsum"))
    # With all four of their long references, the stories would outweigh the news.
    stories = [{**row, "references": row["references"][share : share + 1]} for row in stories]
    return [
        data.part("cnndm/sentences"),
        raw,
        corpora.news_with_queries(list(raw)[share::2]),
        corpora.news_with_titles(list(raw)[share::4]),
        abstracts[share::2] + corpora.without("titles", abstracts[1 - share :: 2]),
        stories + corpora.whole_text_summaries(stories),
        meetings[share::3] + corpora.whole_text_summaries(meetings)[share::2],
    ]


def first_stage(data: Corpora, work: Path, settings: dict[str, Any] | None = None, **arguments: Any) -> Path:
    folder = work / "coversum-first-stage"
    config = CoverSumConfig().with_settings(settings or {})
    arguments = {**ARGUMENTS, "num_train_epochs": 3, **arguments}
    train(folder, config, lambda: mixture(data, 0), glove=data.glove, **arguments)
    return folder


def second_stage(
    data: Corpora, work: Path, left_out: str | None = None, copies: int = 10, **arguments: Any
) -> ExtractiveModel:
    unseen = [*TEST_YEARS, corpora.DEVELOPMENT, *filter(None, [left_out])]
    clusters = data.duc(*(year for year in data.years if year not in unseen), unseen=unseen)
    folder = work / (f"coversum-without-{left_out}" if left_out else "coversum")
    arguments = {**ARGUMENTS, "num_train_epochs": 1, "learning_rate": 1.5e-3, **arguments}

    def sets() -> list[Rows]:
        return [*mixture(data, 1), corpora.cluster_variants(clusters, copies)]

    return train(folder, first_stage(data, work), sets, glove=data.glove, **arguments)
