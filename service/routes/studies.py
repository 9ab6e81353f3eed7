"""Studies: the client asks for points, evaluates them anywhere, and tells the values."""

import json
from typing import Annotated, Any

import orjson
from fastapi import APIRouter, Depends, Header, Path, Query, Request, Response

from service import rendering
from service.backend import (
    IN_TURN,
    Backend,
    Body,
    Owner,
    Service,
    json_body,
    parse_json,
)
from service.models import Columns, Page
from service.paging import Labels, WantedPage
from service.problems import documented
from service.routes.outputs import OR_CSV, Format, table_answer, wants_csv
from workers.store import studies
from workers.store.schema import State
from workers.studies import creation, reports, tables
from workers.studies.open_study import OpenStudies
from workers.studies.reports import Asked, StoredTrial, Study, Told, Verdict
from workers.studies.requests import Ask, Correction, StepReport, StudyChange, Tell


class StudyPage(Page):
    """Studies, newest first."""

    items: list[Study]
    """The studies on this page."""


class TrialPage(Page):
    """Trials, newest first."""

    items: list[StoredTrial]
    """The trials on this page."""


async def _open_studies(service: Service) -> OpenStudies:
    return service.open_studies


router = APIRouter(prefix="/v1/studies", tags=["studies"])

Studies = Annotated[OpenStudies, Depends(_open_studies)]
StudyId = Annotated[str, Path(description="The study's id.")]
Across = Annotated[
    str | None, Query(description="For `surface`, a variable; by default the most important.")
]
Up = Annotated[str | None, Query(description="For `surface`, a second variable.")]
Key = Annotated[
    str | None,
    Header(alias="Idempotency-Key", description="A retry with this key gets the same answer."),
]


def _taking(schema: str, answer: type, in_turn: bool = True) -> dict[str, Any]:
    """The options of a route that changes a study."""
    return {
        "response_model": answer,
        "responses": documented(400, 404, 413),
        "dependencies": [IN_TURN] if in_turn else [],
        "openapi_extra": json_body(schema),
    }


@router.post(
    "",
    status_code=201,
    response_model=Study,
    responses=documented(400, 413),
    dependencies=[IN_TURN],
    openapi_extra=json_body("StudySpec"),
)
def create_study(
    service: Service, open_studies: Studies, owner: Owner, body: Body, key: Key = None
) -> Response:
    """Begin an optimisation whose points you evaluate yourself."""
    limits = service.settings.limits
    study = creation.create(service.database, limits, owner, parse_json(body), key or None)
    return rendering.answer(
        _document(open_studies, owner, study.id), 201, {"Location": f"/v1/studies/{study.id}"}
    )


@router.get("", response_model=StudyPage)
def list_studies(
    service: Service,
    owner: Owner,
    page: WantedPage,
    state: Annotated[State | None, Query(description="Only studies in this state.")] = None,
    label: Labels = None,
) -> Response:
    """Your studies, newest first."""
    rows = studies.page(service.database, owner, page.before, page.to_read, state, label or ())
    return page.answer(rows, reports.document)


@router.get("/{id}", response_model=Study, responses=documented(404))
def get_study(open_studies: Studies, owner: Owner, id: StudyId) -> Response:
    """A study, with its recommendation so far."""
    return rendering.answer(_document(open_studies, owner, id))


@router.patch("/{id}", **_taking("StudyChange", Study))
def change_study(open_studies: Studies, owner: Owner, id: StudyId, body: Body) -> Response:
    """Give a study new stop rules. One that had ended or was cancelled then goes on."""
    change = StudyChange.parse(parse_json(body))
    open_studies.open(owner, id).change(change)
    return rendering.answer(_document(open_studies, owner, id))


@router.post("/{id}/ask", **_taking("Ask", Asked))
def ask_study(
    open_studies: Studies, owner: Owner, id: StudyId, body: Body, key: Key = None
) -> Response:
    """Get points to evaluate: first any whose time ran out, then new ones."""
    ask = Ask.parse(parse_json(body or b"{}"))
    return rendering.answer(json.dumps(open_studies.open(owner, id).ask(ask, key or None)))


@router.post("/{id}/tell", **_taking("Tell", Told, in_turn=False))
async def tell_study(
    service: Service, owner: Owner, id: StudyId, body: Body, key: Key = None
) -> Response:
    """Give results, however late. A trial's first result stands, so a retry by `id` is harmless;
    one by `point` would be a replicate, unless it has the same `Idempotency-Key`."""
    # Each trial is checked on its own, so a byte of them is far more work than a byte of a table.
    return rendering.answer(await service.run(owner, _tell, id, body, key, size=30 * len(body)))


def _tell(service: Backend, owner: str, id: str, body: bytes, key: str | None) -> str:
    tell = Tell.parse(parse_json(body))
    return json.dumps(service.open_studies.open(owner, id).tell(tell, key or None))


@router.post("/{id}/report", **_taking("StepReport", Verdict))
def report_step(open_studies: Studies, owner: Owner, id: StudyId, body: Body) -> Response:
    """Say how a running trial stands, and learn whether to stop it early."""
    step = StepReport.parse(parse_json(body))
    return rendering.answer(json.dumps(open_studies.open(owner, id).report(step)))


@router.get(
    "/{id}/trials", response_model=TrialPage, responses=documented(404), dependencies=[IN_TURN]
)
def list_trials(
    service: Service,
    owner: Owner,
    id: StudyId,
    page: WantedPage,
    pending: Annotated[
        bool | None, Query(description="Only those with no result, or with one.")
    ] = None,
) -> Response:
    """A study's trials, newest first."""
    trials = tables.listed(service.database, owner, id, pending, page.before, page.to_read)
    more = str(trials[page.limit - 1]["number"]) if len(trials) > page.limit else None
    return rendering.answer(orjson.dumps({"items": trials[: page.limit], "next": more}))


@router.patch("/{id}/trials/{trial}", **_taking("Correction", Study))
def correct_trial(
    open_studies: Studies,
    owner: Owner,
    id: StudyId,
    trial: Annotated[str, Path(description="The trial's id.")],
    body: Body,
) -> Response:
    """Correct a trial's value, outputs or note. All that followed from them is worked out again."""
    correction = Correction.parse(parse_json(body))
    open_studies.open(owner, id).correct(trial, correction)
    return rendering.answer(_document(open_studies, owner, id))


@router.post(
    "/{id}/cancel", response_model=Study, responses=documented(404), dependencies=[IN_TURN]
)
def cancel_study(service: Service, owner: Owner, id: StudyId) -> Response:
    """Offer no more points. Pending trials may still be told. An ended study stays as it is."""
    return rendering.answer(reports.document(studies.cancel(service.database, owner, id)))


@router.delete("/{id}", status_code=204, responses=documented(404), dependencies=[IN_TURN])
def delete_study(service: Service, owner: Owner, id: StudyId) -> None:
    """Delete a study with its trials."""
    studies.remove(service.database, owner, id)


@router.get(
    "/{id}/tables/{name}", response_model=Columns, responses={200: OR_CSV} | documented(404)
)
async def get_study_table(
    service: Service,
    owner: Owner,
    request: Request,
    id: StudyId,
    name: Annotated[str, Path(description="One of the study's `tables`.")],
    x: Across = None,
    y: Up = None,
    format: Format = None,
) -> Response:
    """The trials, or another long output, as JSON or, with `Accept: text/csv`, as CSV."""
    return await service.run(owner, _table, id, name, x, y, wants_csv(request, format))


def _table(
    service: Backend, owner: str, id: str, name: str, x: str | None, y: str | None, csv: bool
) -> Response:
    return table_answer(tables.table(service.database, owner, id, name, x, y), csv)


def _document(open_studies: OpenStudies, owner: str, id: str) -> str:
    if reports.lacks_estimate(study := studies.get(open_studies.database, owner, id)):
        open_studies.open(owner, id).refresh()
        study = studies.get(open_studies.database, owner, id)
    return reports.document(study)
