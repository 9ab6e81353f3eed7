from http import HTTPStatus
from typing import Any, cast
from urllib.parse import quote

import httpx

from ... import errors
from ...client import AuthenticatedClient, Client
from ...models.problem import Problem
from ...types import Response, Unset


def _get_kwargs(id: str, *, last_event_id: int | Unset = -1) -> dict[str, Any]:
    headers: dict[str, Any] = {}
    if not isinstance(last_event_id, Unset):
        headers["Last-Event-ID"] = str(last_event_id)

    _kwargs: dict[str, Any] = {"method": "get", "url": "/v1/jobs/{id}/events".format(id=quote(str(id), safe=""))}

    _kwargs["headers"] = headers
    return _kwargs


def _parse_response(*, client: AuthenticatedClient | Client, response: httpx.Response) -> Any | Problem | None:
    if response.status_code == 200:
        response_200 = cast(Any, None)
        return response_200

    if response.status_code == 204:
        response_204 = cast(Any, None)
        return response_204

    if response.status_code == 401:
        response_401 = Problem.from_dict(response.json())

        return response_401

    if response.status_code == 403:
        response_403 = Problem.from_dict(response.json())

        return response_403

    if response.status_code == 404:
        response_404 = Problem.from_dict(response.json())

        return response_404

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


def _build_response(*, client: AuthenticatedClient | Client, response: httpx.Response) -> Response[Any | Problem]:
    return Response(
        status_code=HTTPStatus(response.status_code),
        content=response.content,
        headers=response.headers,
        parsed=_parse_response(client=client, response=response),
    )


def sync_detailed(id: str, *, client: AuthenticatedClient, last_event_id: int | Unset = -1) -> Response[Any | Problem]:
    """Stream Events

     Follow a job, as server-sent events. Each `progress` event holds its whole status, so a
    resumed stream misses nothing. The last event, `end`, holds the job, and reconnecting after it
    gets 204.

    Args:
        id (str): The job's id.
        last_event_id (int | Unset): Send only events after this one. Default: -1.

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Response[Any | Problem]
    """

    kwargs = _get_kwargs(id=id, last_event_id=last_event_id)

    response = client.get_httpx_client().request(**kwargs)

    return _build_response(client=client, response=response)


def sync(id: str, *, client: AuthenticatedClient, last_event_id: int | Unset = -1) -> Any | Problem | None:
    """Stream Events

     Follow a job, as server-sent events. Each `progress` event holds its whole status, so a
    resumed stream misses nothing. The last event, `end`, holds the job, and reconnecting after it
    gets 204.

    Args:
        id (str): The job's id.
        last_event_id (int | Unset): Send only events after this one. Default: -1.

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Any | Problem
    """

    return sync_detailed(id=id, client=client, last_event_id=last_event_id).parsed


async def asyncio_detailed(id: str, *, client: AuthenticatedClient, last_event_id: int | Unset = -1) -> Response[Any | Problem]:
    """Stream Events

     Follow a job, as server-sent events. Each `progress` event holds its whole status, so a
    resumed stream misses nothing. The last event, `end`, holds the job, and reconnecting after it
    gets 204.

    Args:
        id (str): The job's id.
        last_event_id (int | Unset): Send only events after this one. Default: -1.

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Response[Any | Problem]
    """

    kwargs = _get_kwargs(id=id, last_event_id=last_event_id)

    response = await client.get_async_httpx_client().request(**kwargs)

    return _build_response(client=client, response=response)


async def asyncio(id: str, *, client: AuthenticatedClient, last_event_id: int | Unset = -1) -> Any | Problem | None:
    """Stream Events

     Follow a job, as server-sent events. Each `progress` event holds its whole status, so a
    resumed stream misses nothing. The last event, `end`, holds the job, and reconnecting after it
    gets 204.

    Args:
        id (str): The job's id.
        last_event_id (int | Unset): Send only events after this one. Default: -1.

    Raises:
        errors.UnexpectedStatus: If the server returns an undocumented status code and Client.raise_on_unexpected_status is True.
        httpx.TimeoutException: If the request takes longer than Client.timeout.

    Returns:
        Any | Problem
    """

    return (await asyncio_detailed(id=id, client=client, last_event_id=last_event_id)).parsed
