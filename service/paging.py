"""What the routes that list things have in common."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import orjson
from fastapi import Depends, Query, Response
from sqlalchemy import Row

from service import rendering
from workers.store.lookup import PAGE_BYTES


@dataclass(frozen=True)
class _Page:
    before: int | None
    limit: int

    @property
    def to_read(self) -> int:
        """One row more than the page holds shows whether there is a next."""
        return self.limit + 1

    def answer(
        self, rows: Sequence[Row[Any]], render: Callable[[Row[Any]], str | bytes]
    ) -> Response:
        """The first `limit` of `rows`, or as many as fill a page."""
        items, size = [], 0
        for row in rows[: self.limit]:
            items.append(orjson.Fragment(document := render(row)))
            if (size := size + len(document)) > PAGE_BYTES:
                break
        cursor = str(rows[len(items) - 1].serial) if len(rows) > len(items) else None
        return rendering.answer(orjson.dumps({"items": items, "next": cursor}))


async def _page(
    cursor: Annotated[
        str | None, Query(pattern="^[0-9]{1,18}$", description="The `next` of the page before.")
    ] = None,
    limit: Annotated[int, Query(ge=1, le=1000, description="The most items to answer.")] = 50,
) -> _Page:
    return _Page(int(cursor) if cursor else None, limit)


WantedPage = Annotated[_Page, Depends(_page)]
Labels = Annotated[
    list[str] | None,
    Query(max_length=8, description="Only those with all of these: `name` or `name=value`."),
]
