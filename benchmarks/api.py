"""A client of Nomad's /v1 API, and of Consul's, that times each call."""

import http.client
import ipaddress
import json
import ssl
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from time import perf_counter as now
from typing import Any, NamedTuple
from urllib.parse import urlsplit

Json = dict[str, Any]


class Failure(Exception):
    """The server answered wrongly, or not in time."""


ERRORS = (Failure, OSError, http.client.HTTPException, LookupError, TypeError, ValueError)


def expect(ok: object, problem: str) -> None:
    if not ok:
        raise Failure(problem)


class Reply(NamedTuple):
    status: int
    body: Any
    modify_index: int
    seconds: float


class Api:
    """JSON to a loopback address, one keep-alive connection per thread. HTTPS needs `ca`."""

    def __init__(self, url: str, timeout: float, ca: Path | None = None) -> None:
        parts = urlsplit(url)
        self.host = "127.0.0.1" if parts.hostname == "localhost" else parts.hostname or ""
        scheme = "https" if ca else "http"
        if parts.scheme != scheme or not ipaddress.ip_address(self.host).is_loopback:
            raise ValueError(url)
        self.port, self.timeout = parts.port or 80, timeout
        self.headers = {"Content-Type": "application/json"}
        self.tls = ssl.create_default_context(cafile=ca) if ca else None
        self.local = threading.local()

    def connect(self) -> http.client.HTTPConnection:
        if self.tls:
            return http.client.HTTPSConnection(
                self.host, self.port, timeout=self.timeout, context=self.tls
            )
        return http.client.HTTPConnection(self.host, self.port, timeout=self.timeout)

    def call(self, method: str, path: str, body: Any = None, allow: Iterable[int] = ()) -> Reply:
        data = None if body is None else json.dumps(body).encode()
        local = self.local
        if not hasattr(local, "conn"):
            local.conn = self.connect()
        elif now() - local.used > 5:  # the server may have dropped an idle connection
            local.conn.close()
        start = now()
        try:
            local.conn.request(method, path, data, self.headers)
            response = local.conn.getresponse()
            raw = response.read()
        except BaseException:
            local.conn.close()
            raise
        finally:
            local.used = now()
        status = response.status
        expect(status == 200 or status in allow, f"{method} {path}: {status} {raw[:200]!r}")
        index = response.getheader("X-Nomad-Index") or response.getheader("X-Consul-Index") or 0
        decoded = json.loads(raw) if status == 200 else raw.decode(errors="replace")
        return Reply(status, decoded, int(index), local.used - start)

    def get(self, path: str) -> Any:
        return self.call("GET", path).body

    def wait(self, path: str, done: Callable[[Any], object]) -> Any:
        """Follow `path` with blocking queries until its body satisfies `done`."""
        deadline, query = now() + self.timeout, ""
        while now() < deadline:
            reply = self.call("GET", path + query)
            if done(reply.body):
                return reply.body
            query = f"?index={reply.modify_index}&wait=1s"
            time.sleep(0.002)
        raise Failure(f"GET {path}: expected state not reached in {self.timeout:.0f} s")
