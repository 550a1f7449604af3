"""Which memories a message calls up. Pure rules; the indexes that feed them are in `stores`."""

from heartline.recall.query import Query, parse_query
from heartline.recall.records import Entry, Hit, Ranking
from heartline.recall.strategies import DEFAULT_STRATEGY
from heartline.records import Strategy

__all__ = ["DEFAULT_STRATEGY", "Entry", "Hit", "Query", "Ranking", "Strategy", "parse_query"]
