"""Turns a grid of cards into pixels, and routes the links between them around the cards.

A link that leads to a card from the one it hangs from drops into its top. Any other leaves by a
side, runs down a *lane* beside a column, and enters by a side. Links cross from column to column
on *tracks* between two rows. Columns and rows move apart to make room for lanes and tracks.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from itertools import accumulate
from typing import Generic, NamedTuple, TypeVar

Pair = tuple[str, str]  # (earlier, later)
Point = tuple[int, int]

CARD_WIDTH, CARD_HEIGHT = 264, 86
LEFT, RIGHT = -1, 1
_MARGIN = 28
_COLUMN_GAP, _ROW_GAP = 44, 30  # with no lanes or tracks in them
_FIRST_LANE, _FIRST_TRACK = 20, 12  # their distance from the cards
_SPACING = 9  # between two lanes or two tracks
_END_PITCH = 6  # the least distance between two links at one side of a card

Channel = TypeVar("Channel", bound=Hashable)


class Cell(NamedTuple):
    column: int
    row: int


class _Channels(Generic[Channel]):
    """Numbers the wires of each channel from 0, so that two that overlap never share a number."""

    def __init__(self) -> None:
        self._taken: dict[Channel, list[set[int]]] = defaultdict(list)

    def take(self, channel: Channel, start: int, end: int) -> int:
        span = set(range(min(start, end), max(start, end) + 1))
        lines = self._taken[channel]
        number = next((n for n, taken in enumerate(lines) if not taken & span), len(lines))
        if number == len(lines):
            lines.append(set())
        lines[number] |= span
        return number

    def count(self, channel: Channel) -> int:
        return len(self._taken[channel])


class _End(NamedTuple):
    """Where a link meets the side of a card, and the lane that it takes from there."""

    card: str
    side: int
    lane_column: int
    lane_side: int
    lane: int


class _Detour(NamedTuple):
    start: _End
    end: _End
    track: int | None  # in the gap above the later card, if the two ends have different lanes


class Drawing:
    def __init__(
        self, cells: Mapping[str, Cell], drops: Iterable[Pair], detours: Mapping[Pair, int]
    ) -> None:
        """`detours` gives the side to take if both cards are in one column."""
        self._cells = cells
        self._lanes: _Channels[tuple[int, int]] = _Channels()  # by column and side
        self._tracks: _Channels[int] = _Channels()  # by the row above them
        self._drops = list(drops)
        self._fork_tracks = self._plan_forks()
        # The shortest go first and get the inner lanes, so that nested links do not cross.
        by_length = sorted(detours, key=lambda pair: cells[pair[1]].row - cells[pair[0]].row)
        self._detours = {pair: self._plan_detour(pair, detours[pair]) for pair in by_length}
        self._lefts, self._tops = self._column_edges(), self._row_edges()

    @property
    def size(self) -> Point:
        return self._lefts[-1], self._tops[-1]

    def corner(self, card: str) -> Point:
        """The top left one."""
        column, row = self._cells[card]
        return self._lefts[column], self._tops[row]

    def routes(self) -> dict[Pair, list[Point]]:
        heights = self._end_heights()
        routes = {pair: self._drop_points(*pair) for pair in self._drops}
        for pair, (start, end, track) in self._detours.items():
            start_y, end_y = heights[pair, start.card], heights[pair, end.card]
            points = [(self._side_x(start), start_y), (self._lane_x(start), start_y)]
            if track is not None:
                track_y = self._track_y(self._cells[end.card].row - 1, track)
                points += [(self._lane_x(start), track_y), (self._lane_x(end), track_y)]
            routes[pair] = [*points, (self._lane_x(end), end_y), (self._side_x(end), end_y)]
        return routes

    def _plan_forks(self) -> dict[str, int]:
        """All the branches of one card share a track under it."""
        columns: dict[str, set[int]] = defaultdict(set)
        for earlier, later in self._drops:
            columns[earlier] |= {self._cells[earlier].column, self._cells[later].column}
        return {
            card: self._tracks.take(self._cells[card].row, min(reached), max(reached))
            for card, reached in columns.items()
            if len(reached) > 1
        }

    def _plan_detour(self, pair: Pair, side: int) -> _Detour:
        start, end = (self._cells[card] for card in pair)
        across = end.column - start.column
        start_side = side if not across else RIGHT if across > 0 else LEFT
        end_side = -start_side if across else side
        # Lanes count in half rows, so that one link can end at a card and the next start there.
        top, bottom = 2 * start.row + (0 if across else 1), 2 * end.row

        def lane(column: int, side: int, top: int, bottom: int) -> tuple[int, int, int]:
            return column, side, self._lanes.take((column, side), top, bottom)

        track = None
        if abs(across) <= 1:
            first = last = lane(end.column, end_side, top, bottom)
        else:
            first = lane(start.column, start_side, top, bottom)
            last = lane(end.column, end_side, bottom - 1, bottom)
            track = self._tracks.take(end.row - 1, start.column, end.column)
        return _Detour(_End(pair[0], start_side, *first), _End(pair[1], end_side, *last), track)

    def _column_edges(self) -> list[int]:
        """The left edge of each column, and last the width of the drawing."""

        def room(column: int, side: int) -> int:
            lanes = self._lanes.count((column, side))
            return _FIRST_LANE + (lanes - 1) * _SPACING if lanes else 0

        last = max((cell.column for cell in self._cells.values()), default=0)
        gaps = [
            max(_COLUMN_GAP, room(column, RIGHT) + _FIRST_LANE + room(column + 1, LEFT))
            for column in range(last)
        ]
        steps = [CARD_WIDTH + gap for gap in (*gaps, room(last, RIGHT) + _MARGIN)]
        return list(accumulate(steps, initial=_MARGIN + room(0, LEFT)))

    def _row_edges(self) -> list[int]:
        """The top edge of each row, and last the height of the drawing."""
        last = max((cell.row for cell in self._cells.values()), default=0)
        gaps = [_ROW_GAP + self._tracks.count(row) * _SPACING for row in range(last)]
        return list(accumulate((CARD_HEIGHT + gap for gap in (*gaps, _MARGIN)), initial=_MARGIN))

    def _end_heights(self) -> dict[tuple[Pair, str], int]:
        """Spreads the links over each side of a card, in the order in which they do not cross."""
        sides: dict[tuple[str, int], list[tuple[bool, int, Pair]]] = defaultdict(list)
        for pair, (start, end, _) in self._detours.items():
            for leaves, each in ((True, start), (False, end)):
                reach = abs(self._lane_x(each) - self._side_x(each))
                sides[each.card, each.side].append((leaves, -reach if leaves else reach, pair))
        heights = {}
        for (card, side), ends in sides.items():
            # Facing sides use alternate heights, so that two links never meet head to head.
            top = self.corner(card)[1] + (_END_PITCH // 2 if side == LEFT else 0)
            for place, (_, _, pair) in enumerate(sorted(ends), 1):
                even = CARD_HEIGHT * place // (len(ends) + 1)
                heights[pair, card] = top + even - even % _END_PITCH
        return heights

    def _drop_points(self, earlier: str, later: str) -> list[Point]:
        (start_x, start_y), (end_x, end_y) = self.corner(earlier), self.corner(later)
        start = (start_x + CARD_WIDTH // 2, start_y + CARD_HEIGHT)
        end = (end_x + CARD_WIDTH // 2, end_y)
        if start_x == end_x:
            return [start, end]
        track_y = self._track_y(self._cells[earlier].row, self._fork_tracks[earlier])
        return [start, (start[0], track_y), (end[0], track_y), end]

    def _side_x(self, end: _End) -> int:
        return self._edge_x(self._cells[end.card].column, end.side)

    def _lane_x(self, end: _End) -> int:
        distance = _FIRST_LANE + end.lane * _SPACING
        return self._edge_x(end.lane_column, end.lane_side) + end.lane_side * distance

    def _edge_x(self, column: int, side: int) -> int:
        return self._lefts[column] + (CARD_WIDTH if side == RIGHT else 0)

    def _track_y(self, row: int, track: int) -> int:
        return self._tops[row] + CARD_HEIGHT + _FIRST_TRACK + track * _SPACING
