"""A chain of secrets, in which each is the fingerprint of the next.

Announcing the first one's fingerprint fixes them all, and revealing one tells nothing of those after it.
"""

from rules.engine.dice import fingerprint

# Secrets that are still to come, each with how many moves ahead it is: the farthest first. Keeping one at
# each halving of the way makes the next cheap to reach, however long the chain.
Ahead = list[tuple[int, str]]


def hashed(secret: str, times: int) -> str:
    for _time in range(times):
        secret = fingerprint(secret)
    return secret


def start(seed: str, length: int) -> tuple[str, Ahead]:
    """The first secret of the chain that ends in `seed`, and the rest."""
    return advance([(length, seed)])


def advance(ahead: Ahead) -> tuple[str, Ahead]:
    """The next secret, and those after it."""
    *rest, (distance, secret) = ahead
    while distance > 1:
        rest.append((distance, secret))
        distance, secret = distance - distance // 2, hashed(secret, distance // 2)
    return secret, [(far - 1, kept) for far, kept in rest]
