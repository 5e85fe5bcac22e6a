"""The `State`, one block of memory with all that a search reads and writes, and the constants for it."""

from typing import Annotated

# A point is `y * ROW + x`, after a margin as wide as a line can be seen. No point is 0, so 0 is "none".
ROW = 32
MARGIN = 6
POINTS = ROW * ROW
#: Add `CENTRE` to the difference of two points to get an index into a table of offsets.
CENTRE = POINTS
#: The rows of the largest board: their first point, and how many points they hold with their margins.
BOARD_START, BOARD_SPAN = MARGIN * ROW, 20 * ROW
#: The points that are compared at once, which is as many as an integer has bits.
BLOCK = 64

# The shape that a stone would make along one line, named as for five in a row. 0 is "not yet worked out".
# A closed shape can become a four at best, and an open one a straight four. Wider ones can in more ways.
(
    DEAD,
    CLOSED_ONE,
    OPEN_ONE,
    CLOSED_TWO,
    OPEN_TWO,
    WIDE_TWO,
    WIDEST_TWO,
    CLOSED_THREE,
    OPEN_THREE,
    WIDE_THREE,
    CLOSED_FOUR,
    STRAIGHT_FOUR,
    LINE,
    FOUL,
) = range(1, 15)
#: A pattern is the four shapes of a point in any order. Pattern 0 is a point with a stone on it.
PATTERNS = 1 + 2380
#: A neighbourhood is the stones on the eight cells around a point, in any turn or reflection.
NEIGHBOURHOODS = 954

# The threat that a stone would make, from its pattern. SLIGHT is one closed two, FOUR_PLUS a four that also
# builds on another line, and UNSTOPPABLE a straight four or two fours.
NO_THREAT, SLIGHT, DEVELOPING, THREE = range(4)
# Each of these threats is one bit, so a bitwise or of threats tells which of them are present.
THREE_THREE, FOUR, FOUR_PLUS, FOUR_THREE, UNSTOPPABLE, FIVE = (4 << it for it in range(6))
# Whether renju forbids a pattern to black.
ALLOWED, SUSPECT, FORBIDDEN = range(3)

#: The floats in a vector of the network, and the layers that it has for each point.
WIDTH = 32
LAYERS = 2
#: Rows and columns, and the two kinds of diagonal.
LINES = 8 * ROW
# The vectors of `head`: a matrix for each layer's total, two more matrices, and then single vectors.
VALUE_MATRIX, QUERY_MATRIX = LAYERS * WIDTH, (LAYERS + 1) * WIDTH
HIDDEN_BIAS, VALUE_BIAS, QUERY_BIAS, VALUE_WEIGHTS, LINE_BIASES = (
    (LAYERS + 2) * WIDTH + it for it in range(5)
)
HEAD = LINE_BIASES + LAYERS - 1
# The vectors of `summary`, after each layer's total.
HIDDEN, VALUE, QUERY = range(LAYERS, LAYERS + 3)
#: What a total over the board is multiplied by, to be about as large as one point's features.
POOLING = 1 / 16

#: The score of making a line now. Each move that it takes to get there costs one.
WIN = 30000
#: Every score from here up is a proven win.
WON = WIN - 1000
#: The score that stands for odds of e to 1.
SCALE = 200
#: The number of units in a nat. Depths and the policy's logits are counted in those units.
NAT = 32
MAX_PLY = 100
MAX_STONES = 400 + 32
TABLE_SIZE = 1 << 20
EVALUATIONS = 1 << 16
NOBODY = 2
MAX_HISTORY = 1024


class State:
    """The engine's memory. Compiled code gets it as a numpy record, and plain Python as memoryviews of one.

    A table by colour has white's half after black's.
    """

    # The weights. Each table has room for a second network, which is white's in renju.
    # Vectors come first in the record, so that each begins a cache line.
    #: A pattern's vector, by layer, whether the pattern is the opponent's, and pattern.
    pattern_embeddings: Annotated[list[float], "f4", 2 * LAYERS * 2 * PATTERNS * WIDTH]
    #: A neighbourhood's vector, by layer and neighbourhood.
    neighbourhood_embeddings: Annotated[list[float], "f4", 2 * LAYERS * NEIGHBOURHOODS * WIDTH]
    #: A gate's vector, by layer, whether a point adds to or reads a line, and its byte of `input_shapes`.
    gates: Annotated[list[float], "f4", 2 * (LAYERS - 1) * 2 * 256 * WIDTH]
    head: Annotated[list[float], "f4", 2 * HEAD * WIDTH]
    # What the network last computed: by layer and input, by layer and line, and for the whole board.
    features: Annotated[list[float], "f4", LAYERS * 400 * WIDTH]
    line_sums: Annotated[list[float], "f4", (LAYERS - 1) * LINES * WIDTH]
    summary: Annotated[list[float], "f4", (QUERY + 1) * WIDTH]
    #: Each input's logit. Only the plain kernel uses this, to compute all of them in one step.
    point_logits: Annotated[list[float], "f4", 400]
    #: A move's logit term, by pattern, whether the mover is defending, and whether it is the opponent's.
    pattern_logits: Annotated[list[float], "f4", 2 * PATTERNS * 4]
    #: A move's logit term, by its offset from a stone, and whether that is the last or the one before.
    distance_logits: Annotated[list[float], "f4", 2 * 2 * POINTS * 2]

    # The network's inputs: the points where either colour has more than a slight threat.
    #: The `position_key` for which the inputs were listed.
    input_key: int
    input_count: int
    input_points: Annotated[list[int], "u2", 400]
    #: Each input's `shapes`, but with the mover's shape in the low bits and the opponent's above it.
    input_shapes: Annotated[list[int], "u4", 400]
    input_neighbourhoods: Annotated[list[int], "u2", 400]
    #: Each input's two patterns: the mover's, then the opponent's.
    input_patterns: Annotated[list[int], "u2", 2 * 400]
    #: Each point's number among the inputs.
    input_at: Annotated[list[int], "u2", POINTS]

    # The rules.
    line: int
    #: How far along a line a stone can matter.
    reach: int
    is_caro: int
    is_renju: int
    area: int
    points: Annotated[list[int], "u2", 400]
    is_exact: Annotated[list[int], "u1", 2]

    # The position.
    placed: int
    hash: int
    cells: Annotated[list[int], "u1", POINTS]
    #: The contents of each row, column and diagonal, in two bits a cell.
    lines: Annotated[list[int], "i8", LINES]
    #: Each point's shapes, a byte a direction: black's, and white's above it. 0 where there is a stone.
    shapes: Annotated[list[int], "u4", POINTS]
    #: The threat that a stone would make, by colour and point.
    threats: Annotated[list[int], "u1", 2 * POINTS]
    #: The union of a colour's threats, by the number of stones placed and colour.
    all_threats: Annotated[list[int], "u1", 2 * MAX_STONES]
    #: The points played, after two zeros.
    history: Annotated[list[int], "u2", MAX_STONES + 2]
    #: What each stone changed in `shapes` and `threats`, and where its part of that ends.
    undo_log: Annotated[list[int], "i8", 1 << 15]
    undo_ends: Annotated[list[int], "u4", MAX_STONES]

    # The search.
    nodes: int
    #: The search unwinds once `nodes` reaches this limit. Another thread sets it to 0 when time is up.
    limit: int
    best: int
    best_score: int
    #: In a threat search, the colour that must keep threatening. Otherwise NOBODY.
    attacker: int
    #: How many continuous fours (VCF) are searched beyond the depth, and the most noise in an evaluation.
    vcf_depth: int
    noise: int
    noise_seed: int
    #: The points that the first move may be on.
    candidates: Annotated[list[int], "u1", POINTS]
    #: A stack of lists of moves.
    moves: Annotated[list[int], "i8", 2 * MAX_PLY * 400]
    #: The history heuristic, by colour and point: from -MAX_HISTORY to MAX_HISTORY.
    history_scores: Annotated[list[int], "i2", 2 * POINTS]

    # Constants.
    steps: Annotated[list[int], "u1", 4]
    #: Each point's distance from the middle of the board, in cells.
    from_middle: Annotated[list[int], "u1", POINTS]
    #: For each offset between two points, 1 + the direction that it lies in, or 0 if it is out of reach.
    directions: Annotated[list[int], "u1", 2 * POINTS]
    keys: Annotated[list[int], "i8", 2 * POINTS]
    #: The pattern and the threat of four shapes as `shapes_of` packs them. `threat_of` is by colour first.
    pattern_of: Annotated[list[int], "u2", 1 << 16]
    threat_of: Annotated[list[int], "u1", 2 << 16]
    #: A neighbourhood's number, by the mover's colour and then the eight cells around a point.
    neighbourhood_of: Annotated[list[int], "u2", 2 << 16]
    #: Whether renju allows each pattern to black: ALLOWED, SUSPECT or FORBIDDEN.
    legality: Annotated[list[int], "u1", PATTERNS]
    #: For each point, the index in `lines` of its line in each direction, a byte each.
    lines_through: Annotated[list[int], "u4", POINTS]
    #: The lines that cross the board.
    line_count: int
    line_indexes: Annotated[list[int], "u1", LINES]
    #: The weight of a logit, by how far it is below the best. And the logarithm of a sum of those, by 16ths.
    likelihood: Annotated[list[int], "u2", 16 * NAT]
    logarithm: Annotated[list[int], "u2", 16 * 401]

    # Caches.
    #: The transposition table.
    table: Annotated[list[int], "i8", TABLE_SIZE]
    #: Evaluations, each below the check bits of its position's key.
    evaluations: Annotated[list[int], "i8", EVALUATIONS]
    #: Both colours' shapes for each window. It is filled as needed, so most of it is never touched.
    shape_of: Annotated[list[int], "u1", 1 << 4 * MARGIN]
