from http import HTTPStatus
from typing import Any

import httpx

from ... import errors
from ...client import AuthenticatedClient, Client
from ...models.job_page import JobPage
from ...models.problem import Problem
from ...models.state import State
from ...types import UNSET, Response, Unset


def _get_kwargs(
    *,
    state: None | State | Unset = UNSET,
    kind: None | str | Unset = UNSET,
    label: list[str] | None | Unset = UNSET,
    cursor: None | str | Unset = UNSET,
    limit: int | Unset = 50,
) -> dict[str, Any]:

    params: dict[str, Any] = {}

    json_state: None | str | Unset
    if isinstance(state, Unset):
        json_state = UNSET
    elif isinstance(state, str):
        json_state = state
    else:
        json_state = state
    params["state"] = json_state

    json_kind: None | str | Unset
    if isinstance(kind, Unset):
        json_kind = UNSET
    else:
        json_kind = kind
    params["kind"] = json_kind

    json_label: list[str] | None | Unset
    if isinstance(label, Unset):
        json_label = UNSET
    elif isinstance(label, list):
        json_label = label

    else:
        json_label = label
    params["label"] = json_label

    json_cursor: None | str | Unset
    if isinstance(cursor, Unset):
        json_cursor = UNSET
    else:
        json_cursor = cursor
    params["cursor"] = json_cursor

    params["limit"] = limit

    params = {k: v for k, v in params.items() if v is not UNSET and v is not None}

    _kwargs: dict[str, Any] = {"method": "get", "url": "/v1/jobs", "params": params}

    return _kwargs


def _parse_response(*, client: AuthenticatedClient | Client, response: httpx.Response) -> JobPage | Problem | None:
    if response.status_code == 200:
        response_200 = JobPage.from_dict(response.json())

        return response_200

    if response.status_code == 401:
        response_401 = Problem.from_dict(response.json())

        return response_401

    if response.status_code == 403:
        response_403 = Problem.from_dict(response.json())

        return response_403

    if response.status_code == 422:
        response_422 = Problem.from_dict(response.json())

        return response_422

    if response.status_code == 429:
        response_429 = Problem.from_dict(response.json())

        return response_429

    if response.status_code == 503:
        response_503 = Problem.from_dict(response.json())

        return response_503

    if client.raise_on_unexpected_status:
        raise errors.UnexpectedStatus(response.status_code, response.content)
    else:
        return None


def _build_response(*, client: AuthenticatedClient | Client, response: httpx.Response) -> Response[JobPage | Problem]:
    return Response(
        status_code=HTTPStatus(response.status_code),
        content=response.content,
        headers=response.headers,
        parsed=_parse_response(client=client, response=response),
    )


def sync_detailed(
    *,
    client: AuthenticatedClient,
    state: None | State | Unset = UNSET,
    kind: None | str | Unset = UNSET,
    label: list[str] | None | Unset = UNSET,
    cursor: None | str | Unset = UNSET,
    limit: int | Unset = 50,
) -> Response[JobPage | Problem]:
    """List Jobs

     Your jobs, newest first.

    Args:
        state (None | State | Unset): Only jobs in this state.
        kind (None | str | Unset): Only jobs of this kind.
        label (list[str] | None | Unset): Only those with all of these: `name` or `name=value`.
        cursor (None | str | Unset): The `next` of the page before.
        limit (int | Unset): The most items to answer. Default: 50.

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Response[JobPage | Problem]
    """

    kwargs = _get_kwargs(state=state, kind=kind, label=label, cursor=cursor, limit=limit)

    response = client.get_httpx_client().request(**kwargs)

    return _build_response(client=client, response=response)


def sync(
    *,
    client: AuthenticatedClient,
    state: None | State | Unset = UNSET,
    kind: None | str | Unset = UNSET,
    label: list[str] | None | Unset = UNSET,
    cursor: None | str | Unset = UNSET,
    limit: int | Unset = 50,
) -> JobPage | Problem | None:
    """List Jobs

     Your jobs, newest first.

    Args:
        state (None | State | Unset): Only jobs in this state.
        kind (None | str | Unset): Only jobs of this kind.
        label (list[str] | None | Unset): Only those with all of these: `name` or `name=value`.
        cursor (None | str | Unset): The `next` of the page before.
        limit (int | Unset): The most items to answer. Default: 50.

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        JobPage | Problem
    """

    return sync_detailed(client=client, state=state, kind=kind, label=label, cursor=cursor, limit=limit).parsed


async def asyncio_detailed(
    *,
    client: AuthenticatedClient,
    state: None | State | Unset = UNSET,
    kind: None | str | Unset = UNSET,
    label: list[str] | None | Unset = UNSET,
    cursor: None | str | Unset = UNSET,
    limit: int | Unset = 50,
) -> Response[JobPage | Problem]:
    """List Jobs

     Your jobs, newest first.

    Args:
        state (None | State | Unset): Only jobs in this state.
        kind (None | str | Unset): Only jobs of this kind.
        label (list[str] | None | Unset): Only those with all of these: `name` or `name=value`.
        cursor (None | str | Unset): The `next` of the page before.
        limit (int | Unset): The most items to answer. Default: 50.

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Response[JobPage | Problem]
    """

    kwargs = _get_kwargs(state=state, kind=kind, label=label, cursor=cursor, limit=limit)

    response = await client.get_async_httpx_client().request(**kwargs)

    return _build_response(client=client, response=response)


async def asyncio(
    *,
    client: AuthenticatedClient,
    state: None | State | Unset = UNSET,
    kind: None | str | Unset = UNSET,
    label: list[str] | None | Unset = UNSET,
    cursor: None | str | Unset = UNSET,
    limit: int | Unset = 50,
) -> JobPage | Problem | None:
    """List Jobs

     Your jobs, newest first.

    Args:
        state (None | State | Unset): Only jobs in this state.
        kind (None | str | Unset): Only jobs of this kind.
        label (list[str] | None | Unset): Only those with all of these: `name` or `name=value`.
        cursor (None | str | Unset): The `next` of the page before.
        limit (int | Unset): The most items to answer. Default: 50.

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        JobPage | Problem
    """

    return (await asyncio_detailed(client=client, state=state, kind=kind, label=label, cursor=cursor, limit=limit)).parsed
