"""A message is understood with the talk around it: "Gulangyu" answers a question two lines up."""

import numpy as np

from heartline.recall.records import Floats, Rows

# The share of a match that goes to the messages from two before it to two after it.
REACH = (-2, -1, 0, 1, 2)
SHARES = (0.4, 0.5, 1.0, 0.6, 0.5)
# The share of a sitting's best match that goes to its other candidates.
SITTING_SHARE = 0.35


def lend(matches: Floats, neighbours: Rows, sittings: Rows) -> tuple[Rows, Floats]:
    """Score the matching messages and their neighbours.

    `matches` has a row for each matching message and a column for each thing sought. A message gets
    each thing once, from itself or from the neighbour that offers most. `neighbours` has a row for
    each step of `REACH`, with -1 past the end of a sitting. `sittings` numbers each match's sitting.
    """
    rows, places = np.unique(neighbours, return_inverse=True)
    credit = np.zeros((len(rows), matches.shape[1]), np.float32)
    for share, borrowers in zip(SHARES, places, strict=True):
        credit[borrowers] = np.maximum(credit[borrowers], share * matches)
    scores = credit.sum(axis=1)

    sitting_of = np.empty(len(rows), np.intp)
    sitting_of[places] = np.unique(sittings, return_inverse=True)[1]
    real = rows >= 0
    rows, scores, sitting_of = rows[real], scores[real], sitting_of[real]
    best_in = np.zeros(len(sittings), np.float32)
    np.maximum.at(best_in, sitting_of, scores)
    return rows, scores + SITTING_SHARE * best_in[sitting_of]
