"""Matchings of the least total cost. Players are numbered from 0, and a pair has the lower number first."""

import heapq
from collections.abc import Iterator, Mapping

Edge = tuple[int, int]
Costs = Mapping[Edge, int]

#: Costs are subtracted from this ceiling, since rustworkx maximises weights. It holds them in 128 bits.
CEILING = 1 << 112


def cheapest(costs: Costs) -> list[Edge]:
    """Return as many disjoint pairs as there can be, at the least total cost."""
    # The import is here so that a server loads the library only once it has a tournament to pair.
    import rustworkx

    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.extend_from_weighted_edge_list([(i, j, CEILING - cost) for (i, j), cost in costs.items()])
    matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted((min(pair), max(pair)) for pair in matching)


def cheapest_first(costs: Costs, size: int) -> Iterator[list[Edge]]:
    """Yield every matching that pairs all `size` players, in order of cost, by Murty's method."""
    queue: list[tuple[int, list[Edge], int, Costs]] = []

    def add(kept: list[Edge], allowed: Costs) -> None:
        matching = kept + cheapest(allowed)
        if 2 * len(matching) == size:
            heapq.heappush(queue, (sum(costs[it] for it in matching), matching, len(kept), allowed))

    add([], costs)
    while queue:
        _cost, matching, kept, allowed = heapq.heappop(queue)
        yield sorted(matching)
        # Every other matching of `allowed` keeps some of these pairs, and then lacks the next one.
        for index, pair in enumerate(matching[kept:-1], start=kept):
            add(matching[:index], {it: cost for it, cost in allowed.items() if it != pair})
            allowed = {it: cost for it, cost in allowed.items() if it[0] not in pair and it[1] not in pair}
