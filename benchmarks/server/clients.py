"""Two clients at one game, on real sockets: as programs, as pages, or on the relay."""

import asyncio
import json
import secrets
import time
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import httpx
from websockets.asyncio.client import ClientConnection, connect

from .scripts import Script

T = TypeVar("T")
Headers = dict[str, str]
TIMEOUT = 60


@dataclass
class ClientStats:
    """The times and counts that the clients recorded during a measurement."""

    waits: list[float] = field(default_factory=list)
    received: int = 0


class GameClients:
    """The two clients of a game. Each open socket has a reader, which notes when a move reaches it."""

    sockets: list[ClientConnection]

    def __init__(self, http: httpx.AsyncClient, script: Script) -> None:
        self.http, self.script, self.made, self.stats = http, script, 0, ClientStats()
        self._awaited: tuple[int, Callable[[str], bool], asyncio.Future[None]] | None = None

    async def open(self) -> "GameClients":
        self.paths, self.callers = await self.start()
        seats = zip(self.paths, self.callers, strict=True)
        self.sockets = [await open_socket(self.http, *it) for it in seats]
        self._readers = [asyncio.create_task(self._read(seat)) for seat in (0, 1)]
        return self

    async def close(self) -> None:
        await asyncio.gather(*(socket.close() for socket in self.sockets), *self._readers)

    async def play(self, moves: int | None = None) -> None:
        """Play moves, sending each as soon as the last one has arrived."""
        for seat, move in self.script.moves[self.made :][:moves]:
            turn = sum(played.seat == seat for played in self.script.moves[: self.made])
            self.made += 1
            started = time.perf_counter()
            await self._exchange(seat, json.dumps(self.action(move, turn)), 1 - seat, self.shows_last_move)
            self.stats.waits.append(time.perf_counter() - started)

    async def finish(self, action: str, answer: str) -> None:
        """Send an action from seat 0, and wait until it gets a frame with this text in it."""
        await self._exchange(0, action, 0, lambda frame: answer in frame)

    async def _exchange(
        self, sender: int, text: str, receiver: int, is_answer: Callable[[str], bool]
    ) -> None:
        arrived = asyncio.get_running_loop().create_future()
        self._awaited = receiver, is_answer, arrived
        await self.sockets[sender].send(text)
        await asyncio.wait_for(arrived, TIMEOUT)

    async def _read(self, seat: int) -> None:
        async for raw in self.sockets[seat]:
            frame = str(raw)
            self.stats.received += len(frame.encode())
            if not self._awaited or self._awaited[2].done():
                continue
            if '"type":"error"' in frame:
                self._awaited[2].set_exception(RuntimeError(frame))
            elif self._awaited[0] == seat and self._awaited[1](frame):
                self._awaited[2].set_result(None)

    async def start(self) -> tuple[list[str], list[Headers]]:
        """Start the game, and return each seat's socket path and headers."""
        raise NotImplementedError

    def shows_last_move(self, frame: str) -> bool:
        raise NotImplementedError

    def action(self, move: str, turn: int) -> dict[str, Any]:
        return {"action": "move", "move": move, "turn": turn}


class RelayClients(GameClients):
    async def start(self) -> tuple[list[str], list[Headers]]:
        return [f"/{secrets.token_hex(8)}/"] * 2, [{}, {}]

    def action(self, move: str, turn: int) -> dict[str, Any]:
        return {**super().action(move, turn), "ref": self.made}

    def shows_last_move(self, frame: str) -> bool:
        return frame.endswith(f" {self.made}}}")


class ApiClients(GameClients):
    async def start(self) -> tuple[list[str], list[Headers]]:
        callers = [await new_player(self.http) for _seat in (0, 1)]
        clock = {"initial": 1200, "increment": 10}
        terms = {"kind": self.script.kind, "options": self.script.options, "time_control": clock}
        game = await call(self.http, "games", callers[1], terms)
        await call(self.http, f"games/{game['id']}/join", callers[0])
        return [f"/ws/{game['kind']}/{game['id']}/"] * 2, callers

    def shows_last_move(self, frame: str) -> bool:
        view = json.loads(frame).get("view", {"moves": []})
        made = len(view["moves"]) if "moves" in view else sum([*view["placed"], *map(len, view["shots"])])
        return made == self.made


class PageClients(GameClients):
    async def start(self) -> tuple[list[str], list[Headers]]:
        options = {
            name: " ".join(map(str, value)) if isinstance(value, list) else value
            for name, value in self.script.options.items()
        }
        form = {
            "opponent": "anyone",
            "clock": "20+10",
            "watchable": "on",
            **({"preset": "custom", **options} if options else {}),
        }
        path, creator = await post_form(self.http, f"/{self.script.kind}/", form)
        _path, joiner = await post_form(self.http, path, {"action": "join"})
        # An empty `state` says that the page shows nothing, so it is sent everything once, and then moves.
        return [f"/ws{path}?banner=0&state="] * 2, [joiner, creator]

    def action(self, move: str, turn: int) -> dict[str, Any]:
        return {**super().action(move, turn), "ref": self.made}

    def shows_last_move(self, frame: str) -> bool:
        # The last of these marks a move in earlier versions, which the part `version` plays against.
        marks = f'"values":[{self.made},', f"news-{self.made}-", f'"number":{self.made},'
        return any(mark in frame for mark in marks)


async def open_socket(http: httpx.AsyncClient, path: str, headers: Headers) -> ClientConnection:
    url = f"ws://{http.base_url.netloc.decode()}{path}"
    return await connect(
        url, additional_headers=headers, proxy=None, ping_interval=None, max_queue=None, open_timeout=TIMEOUT
    )


async def call(http: httpx.AsyncClient, path: str, headers: Headers, body: Any = None) -> Any:
    return (await http.post(f"/api/v1/{path}", json=body, headers=headers)).raise_for_status().json()


async def new_player(http: httpx.AsyncClient) -> Headers:
    return {"Authorization": f"Bearer {(await call(http, 'players', {}))['token']}"}


async def post_form(http: httpx.AsyncClient, path: str, form: dict[str, Any]) -> tuple[str, Headers]:
    """Post a form as a new visitor. Return where it leads, and the headers for that guest's pages."""
    token = secrets.token_hex(16)
    response = await http.post(
        path, data={**form, "csrfmiddlewaretoken": token}, headers={"Cookie": f"csrftoken={token}"}
    )
    guest = {"Cookie": f"sessionid={response.cookies['sessionid']}", "Origin": str(http.base_url)}
    return response.headers["Location"], guest


async def gather_limited(jobs: Iterable[Callable[[], Awaitable[T]]]) -> list[T]:
    room = asyncio.Semaphore(4)

    async def run(job: Callable[[], Awaitable[T]]) -> T:
        async with room:
            return await job()

    return await asyncio.gather(*map(run, jobs))
