"""Follows a call to its end, on the caller's thread or event loop, and runs its filters there.

When something interrupts a call (Ctrl-C, cancellation, a filter's exception), the call is cancelled and still followed
to its end, so that every filter that began gets its after phase. Then the exception goes on. A second Ctrl-C or
cancellation does not wait.
"""

from __future__ import annotations

import atexit
import inspect
import json
from collections.abc import Callable
from typing import Any, TypeAlias

from . import _native
from ._errors import WebwellError
from ._filters import Filter, Phase

Start: TypeAlias = Callable[[str, Callable[[], object] | None], _native.Task]

atexit.register(_native.shut_down)


def run(start: Start, request: object, filters: list[Filter]) -> Any:
    task = _begin(start, request, None)
    interruption: BaseException | None = None
    while True:
        try:
            kind, payload = task.wait()
            if kind == "done":
                break
            phase = Phase(filters, payload)
            try:
                outcome = phase.run()
            except WebwellError as refusal:
                outcome = refusal
            if inspect.iscoroutine(outcome):
                outcome.close()
                raise TypeError("an async filter needs an async call, such as afetch, asearch or acall")
            _reply(task, phase.reply(outcome))
        except BaseException as error:
            interruption = _interrupt(task, error, interruption)
    if interruption is not None:
        raise interruption
    return json.loads(payload)


async def run_async(start: Start, request: object, filters: list[Filter]) -> Any:
    # Imported here, so that the command and blocking callers do not pay for it.
    import asyncio

    loop, woken = asyncio.get_running_loop(), asyncio.Event()
    task = _begin(start, request, lambda: loop.call_soon_threadsafe(woken.set))
    interruption: BaseException | None = None
    while True:
        try:
            while (event := task.poll()) is None:
                await woken.wait()
                woken.clear()
            kind, payload = event
            if kind == "done":
                break
            phase = Phase(filters, payload)
            try:
                outcome = phase.run()
                if inspect.isawaitable(outcome):
                    outcome = await outcome
            except WebwellError as refusal:
                outcome = refusal
            _reply(task, phase.reply(outcome))
        except BaseException as error:
            interruption = _interrupt(task, error, interruption)
    if interruption is not None:
        raise interruption
    return json.loads(payload)


def _begin(start: Start, request: object, waker: Callable[[], object] | None) -> _native.Task:
    try:
        return start(json.dumps(request), waker)
    except _native.Failure as failure:
        raise WebwellError(*failure.args) from None


def _reply(task: _native.Task, reply: str) -> None:
    try:
        task.reply(reply)
    except _native.Failure as failure:
        raise ValueError(f"a filter gave a malformed value: {failure.args[1]}") from None


def _interrupt(task: _native.Task, error: BaseException, earlier: BaseException | None) -> BaseException:
    task.cancel()
    if task.ended() or isinstance(error, GeneratorExit):
        raise error
    if earlier is None:
        return error
    if isinstance(error, Exception):
        # One filter's failure must not cost the others their after phase.
        return earlier
    raise error
