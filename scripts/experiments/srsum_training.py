"""The shipped SRSum models. Unlike the folds, they also see some single articles, and clusters without titles."""

from functools import partial
from pathlib import Path

from hf_extsum import SRSumConfig
from hf_extsum.data.columns import Row
from hf_extsum.models.base import ExtractiveModel

from . import corpora
from .corpora import DEVELOPMENT, RAW_TRAIN, Corpora
from .runs import Rows, train

TEST_YEARS = {"srsum-duc": "2004", "srsum-duc-query": "2007"}


def train_shipped(name: str, data: Corpora, work: Path) -> ExtractiveModel:
    unseen = TEST_YEARS[name], DEVELOPMENT
    clusters = data.duc(*(year for year in data.years if year not in unseen), unseen=unseen)
    articles = list(data.part(RAW_TRAIN).select(range(700)))
    run = partial(train, glove=data.glove, num_train_epochs=2)
    if not name.endswith("query"):
        # An article has a step to itself, as a cluster has, so hundreds of them would spoil the clusters' scores.
        sets = _sets(corpora.without("query", clusters), articles[:70])
        return run(work / name, SRSumConfig(embedding_dropout=0.4), lambda: sets, embedding_rate_factor=0.3)

    # In DUC every document is on the query's topic, so it takes articles to teach following a query.
    topics = [row for row in clusters if row["query"]]
    first = _sets(clusters, topics + _with_queries(articles[100:300], articles[300:500]), articles[:50])
    run(start := work / f"{name}-start", SRSumConfig(embedding_dropout=0.3, use_match_levels=True), lambda: first)
    # The loss is a mean over a step's sentences, so with four inputs a step the clusters have the last word.
    second = _sets(topics, _with_queries(articles[500:600], articles[600:]), articles[50:70])
    return run(
        work / name, start, lambda: second, num_train_epochs=3, learning_rate=1e-3, per_device_train_batch_size=4
    )


def _sets(clusters: list[Row], *others: list[Row]) -> list[Rows]:
    return [clusters, corpora.without("titles", clusters), *others]


def _with_queries(articles: list[Row], others: list[Row]) -> list[Row]:
    """Two in three come with an article on something else, before or after, as search results would."""
    rows = corpora.news_with_queries(articles)
    for number, (row, other) in enumerate(zip(rows, others, strict=False)):
        own, extra = row["documents"], other["documents"]
        row |= {"documents": [own, own + extra, extra + own][number % 3], "titles": None}
    return rows
