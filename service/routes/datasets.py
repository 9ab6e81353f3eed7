"""Uploading, reading and deleting datasets."""

from typing import IO, Annotated, Any

from fastapi import APIRouter, Form, Path, Response, UploadFile
from sqlalchemy import Row

from service import rendering
from service.backend import IN_TURN, Backend, IdempotencyKey, Owner, Service
from service.models import DatasetPage, StoredDataset
from service.paging import WantedPage
from service.problems import documented
from workers.store import datasets
from workers.store.lookup import Idempotency
from workers.store.schema import digest
from workers.submission import storable
from workers.tables.options import ReadOptions
from workers.tables.table import NotedTable

router = APIRouter(prefix="/v1/datasets", tags=["datasets"])

DatasetId = Annotated[str, Path(description="The dataset's id.")]


class Upload(ReadOptions):
    """A file, and how to read it where that cannot be worked out."""

    file: UploadFile
    """The table, as text, a workbook or an array file; it may be gzipped."""


@router.post("", status_code=201, response_model=StoredDataset, responses=documented(400, 413))
async def upload_dataset(
    service: Service,
    owner: Owner,
    form: Annotated[Upload, Form(media_type="multipart/form-data")],
    idempotency_key: IdempotencyKey = None,
) -> Response:
    """Store a file's table, for specs to name by id."""
    options = ReadOptions(**form.model_dump(exclude={"file"}, exclude_unset=True))
    file, name = form.file.file, (form.file.filename or "")[-255:]
    # A packed file, which a zero byte gives away, may unpack to any size.
    packed = b"\0" in await form.file.read(1024)
    await form.file.seek(0)
    size = (form.file.size or 0) * (1000 if packed else 4)
    return await service.run(owner, _store, file, name, options, idempotency_key or None, size=size)


@router.get("", response_model=DatasetPage, dependencies=[IN_TURN])
def list_datasets(service: Service, owner: Owner, page: WantedPage) -> Response:
    """Your uploaded datasets, newest first."""
    rows = datasets.page(service.database, owner, page.before, page.to_read)
    return page.answer(rows, rendering.dataset)


@router.get(
    "/{id}", response_model=StoredDataset, responses=documented(404), dependencies=[IN_TURN]
)
def get_dataset(service: Service, owner: Owner, id: DatasetId) -> Response:
    """A dataset's shape and first rows."""
    return rendering.answer(rendering.dataset(datasets.get(service.database, owner, id)))


@router.delete("/{id}", status_code=204, responses=documented(404, 409), dependencies=[IN_TURN])
def delete_dataset(service: Service, owner: Owner, id: DatasetId) -> None:
    """Delete a dataset, unless a job that has not ended needs it."""
    datasets.remove(service.database, owner, id)


def _store(
    service: Backend, owner: str, file: IO[bytes], name: str, options: ReadOptions, key: str | None
) -> Response:
    from workers.tables.read import read_table  # Slow to import.

    content = file.read()
    idempotency = key and Idempotency.of(key, [name, digest(content), options.model_dump()])
    if idempotency and (row := datasets.earlier(service.database, owner, idempotency)):
        return _created(row)
    reading = read_table(content, name, options, service.settings.limits.upload_bytes)
    table = NotedTable.of(reading.table, reading.warnings, reading.blank_rows)
    new = storable(table, name=name, warnings=reading.warnings, tables=reading.tables)
    return _created(datasets.upload(service.database, owner, new, idempotency or None))


def _created(row: Row[Any]) -> Response:
    return rendering.answer(rendering.dataset(row), 201, {"Location": f"/v1/datasets/{row.id}"})
