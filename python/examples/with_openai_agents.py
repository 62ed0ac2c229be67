"""Webwell's tools in the OpenAI Agents SDK (`pip install openai-agents`).

Set OPENAI_API_KEY and OPENAI_MODEL, and OPENAI_BASE_URL for another endpoint. The arguments are the question.
"""

import os
import sys

from agents import Agent, FunctionTool, OpenAIChatCompletionsModel, Runner, Tool, set_tracing_disabled
from openai import AsyncOpenAI
from webwell import ToolDefinition, ToolSet


def as_tool(tools: ToolSet, definition: ToolDefinition) -> Tool:
    async def invoke(_context: object, arguments: str) -> str:
        return (await tools.acall(definition.name, arguments)).text

    # Strict mode would make every argument required.
    return FunctionTool(
        definition.name, definition.description, definition.input_schema, invoke, strict_json_schema=False
    )


if __name__ == "__main__":
    set_tracing_disabled(True)
    web = ToolSet(enable_cache=True)
    agent = Agent(
        name="researcher",
        instructions="Answer from the web, and cite the URL of each page that you use.",
        model=OpenAIChatCompletionsModel(os.environ["OPENAI_MODEL"], AsyncOpenAI()),
        tools=[as_tool(web, definition) for definition in web.definitions()],
    )
    print(Runner.run_sync(agent, " ".join(sys.argv[1:])).final_output)
