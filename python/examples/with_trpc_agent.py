"""Webwell's tools in tRPC-Agent (`pip install trpc-agent-py greenlet`).

Set TRPC_AGENT_API_KEY, TRPC_AGENT_BASE_URL and TRPC_AGENT_MODEL_NAME. The arguments are the question.
"""

import asyncio
import os
import sys
from typing import Any

from trpc_agent_sdk.agents import LlmAgent
from trpc_agent_sdk.context import InvocationContext
from trpc_agent_sdk.models import OpenAIModel
from trpc_agent_sdk.runners import Runner
from trpc_agent_sdk.sessions import InMemorySessionService
from trpc_agent_sdk.tools import BaseTool
from trpc_agent_sdk.types import Content, FunctionDeclaration, Part
from webwell import ToolDefinition, ToolSet


class WebwellTool(BaseTool):
    def __init__(self, tools: ToolSet, definition: ToolDefinition) -> None:
        super().__init__(name=definition.name, description=definition.description)
        self._tools, self._schema = tools, definition.input_schema

    def _get_declaration(self) -> FunctionDeclaration:  # type: ignore[override]
        return FunctionDeclaration(name=self.name, description=self.description, parameters_json_schema=self._schema)

    async def _run_async_impl(self, *, tool_context: InvocationContext, args: dict[str, Any]) -> str:
        return (await self._tools.acall(self.name, args)).text


async def main(question: str) -> None:
    web = ToolSet(enable_cache=True)
    model = OpenAIModel(  # type: ignore[abstract]
        model_name=os.environ["TRPC_AGENT_MODEL_NAME"],
        api_key=os.environ["TRPC_AGENT_API_KEY"],
        base_url=os.environ["TRPC_AGENT_BASE_URL"],
    )
    agent = LlmAgent(
        name="researcher",
        instruction="Answer from the web, and cite the URL of each page that you use.",
        model=model,
        tools=[WebwellTool(web, definition) for definition in web.definitions()],
    )
    runner = Runner(app_name="researcher", agent=agent, session_service=InMemorySessionService())
    message = Content(parts=[Part.from_text(text=question)])
    async for event in runner.run_async(user_id="user", session_id="session", new_message=message):
        if event.error_code:
            sys.exit(f"{event.error_code}: {event.error_message}")
        if event.partial and event.content and event.content.parts:
            print(*(part.text or "" for part in event.content.parts), sep="", end="", flush=True)
    print()


if __name__ == "__main__":
    asyncio.run(main(" ".join(sys.argv[1:])))
