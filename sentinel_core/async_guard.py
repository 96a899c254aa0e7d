"""The SDK for asyncio."""

from asyncio import to_thread
from collections.abc import Mapping
from typing import Any

from sentinel_core.event import Source, Stage
from sentinel_core.guard import Guard
from sentinel_core.verdict import Verdict


class AsyncGuard:
    """`AsyncGuard(Guard(...))` has that guard's calls as coroutines, which never block the event loop."""

    require_no_veto = staticmethod(Guard.require_no_veto)

    def __init__(self, guard: Guard | None = None) -> None:
        self.guard = guard or Guard()

    async def check(
        self,
        stage: Stage,
        source: Source,
        *,
        content: str = "",
        tool_name: str = "",
        tool_input: Mapping[str, Any] | None = None,
    ) -> Verdict:
        return await to_thread(
            self.guard.check, stage, source, content=content, tool_name=tool_name, tool_input=tool_input
        )

    async def user_goal(self, prompt: str) -> Verdict:
        return await to_thread(self.guard.user_goal, prompt)

    async def before_tool(self, name: str, arguments: Mapping[str, Any]) -> Verdict:
        return await to_thread(self.guard.before_tool, name, arguments)

    async def after_tool(
        self, name: str, arguments: Mapping[str, Any], result: str
    ) -> tuple[str | None, Verdict]:
        return await to_thread(self.guard.after_tool, name, arguments, result)

    async def external_context(self, text: str) -> tuple[str | None, Verdict]:
        return await to_thread(self.guard.external_context, text)

    async def memory_write(self, text: str, authorized_by_user: bool = False) -> Verdict:
        return await to_thread(self.guard.memory_write, text, authorized_by_user)

    async def output(self, text: str, destination: str) -> Verdict:
        return await to_thread(self.guard.output, text, destination)

    async def reply(self, text: str) -> Verdict:
        return await to_thread(self.guard.reply, text)

    async def flush_telemetry(self, timeout: float = 30.0) -> bool:
        return await to_thread(self.guard.flush_telemetry, timeout)
