"""HTTP with safe retries, and with errors that carry the service's explanation."""

import logging
import random
import ssl
import time
from typing import Any
from urllib.parse import quote
from uuid import uuid4

import httpx

from swarmd_client.encoding import to_json
from swarmd_client.errors import RefusedError, UnreachableError

_PASSING = (408, 429, 502, 503, 504)
_GONE = ("DELETE", 404)
_FIRST_PAUSE, _LONGEST_PAUSE = 0.1, 5.0

_jitter = random.Random()  # Our own, to leave a seeded program's sequence alone.
log = logging.getLogger("swarmd_client")


class Connection(httpx.Client):
    def __init__(self, url: str, key: str, patience: float, **options: Any) -> None:
        key = key.strip()
        if not (key.isascii() and key.isprintable()):
            raise RefusedError("the API key holds characters that no key has", 401)
        try:
            address = httpx.URL(url if "://" in url else f"http://{url}")
        except httpx.InvalidURL as error:
            raise UnreachableError(f"the service's address is not a URL: {error}") from None
        local = address.host in ("localhost", "127.0.0.1", "::1")
        defaults: dict[str, Any] = {
            "timeout": httpx.Timeout(300, connect=10),
            # A proxy from the environment cannot reach this machine's loopback.
            "trust_env": not local,
        }
        if local and address.scheme == "http":
            # It trusts no certificate. Loading them all would take longer than most requests.
            defaults["verify"] = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        try:
            super().__init__(base_url=address, **defaults | options)
        except (ImportError, ValueError, httpx.InvalidURL) as error:
            raise UnreachableError(
                f"cannot use the proxy that ALL_PROXY, HTTP_PROXY or HTTPS_PROXY names: {error}"
            ) from None
        if key:
            self.headers["Authorization"] = f"Bearer {key}"
        self.address = str(address.copy_with(userinfo=b""))
        self._patience = patience
        self._has_answered = False

    def call(self, method: str, path: str, body: object = None, **options: Any) -> Any:
        """Send JSON, and read the JSON that comes back."""
        if body is not None:
            options["content"] = to_json(body)
            options["headers"] = {"Content-Type": "application/json"} | options.get("headers", {})
        response = self.request(method, path, **options)
        if not response.headers.get("Content-Type", "").startswith("application/json"):
            raise self._stranger(response)
        return response.json()

    def send(self, request: httpx.Request, **options: Any) -> httpx.Response:
        if request.method == "POST":
            request.headers.setdefault("Idempotency-Key", uuid4().hex)
        deadline, pause = None, _FIRST_PAUSE
        while True:
            try:
                response = super().send(request, **options)
            except httpx.TransportError as error:
                trouble = f"cannot reach a service at {self.address}: {str(error) or 'timed out'}"
                unconnected = httpx.ConnectError | httpx.ConnectTimeout | httpx.UnsupportedProtocol
                if isinstance(error, unconnected) and not self._has_answered:
                    # A wrong address is far likelier than a restart, and should not take a minute.
                    raise UnreachableError(trouble) from None
            else:
                self._has_answered = True
                deleted_before = deadline and (request.method, response.status_code) == _GONE
                if response.is_success or deleted_before:
                    return response
                failure = self._failure(response)
                if response.status_code not in _PASSING:
                    raise failure
                trouble = str(failure)
                if (asked := response.headers.get("Retry-After", "")).isdecimal():
                    pause = max(pause, int(asked))
            if deadline is None:
                deadline = time.monotonic() + self._patience
                log.warning("%s; trying again for up to %g s", trouble, self._patience)
            if (left := deadline - time.monotonic()) <= 0:
                raise UnreachableError(trouble)
            # Unevenly, so that clients that failed together do not return together.
            time.sleep(min(pause * _jitter.uniform(1, 1.5), left))
            pause = min(2 * pause, _LONGEST_PAUSE)

    def _failure(self, response: httpx.Response) -> RefusedError | UnreachableError:
        response.read()
        if response.headers.get("Content-Type") != "application/problem+json":
            if response.status_code == 413:
                detail = f"the request is too large for the proxy in front of {self.address}"
                return RefusedError(f"{detail}; in nginx, raise client_max_body_size", 413)
            return self._stranger(response)
        problem = response.json()
        return RefusedError(
            problem["detail"], response.status_code, problem.get("field"), problem.get("position")
        )

    def _stranger(self, response: httpx.Response) -> UnreachableError:
        status = f"{response.status_code} {response.reason_phrase}"
        if response.has_redirect_location:
            status += f" to {response.headers['Location']}"
        return UnreachableError(f"{self.address} answered {status}, which no swarmd would")


def path(*parts: str) -> str:
    return "/v1/" + "/".join(quote(part, safe="") for part in parts)


def idempotent(key: str | None) -> dict[str, str]:
    """The headers of a request with this idempotency key."""
    return {"Idempotency-Key": key} if key else {}
