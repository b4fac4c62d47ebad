"""Writes a chapter through the official Python SDK, once for each way to connect.

Usage: python client.py URL TOKEN WEBNOVELD STDIO_ROOT
"""

import asyncio
import json
import sys
from pathlib import Path
from typing import Any

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

Json = dict[str, Any]
STORY: Json = json.loads(Path(__file__).with_name("story.json").read_bytes())


async def write_chapter(client: Client, book_id: str) -> None:
    async def call(tool: str, fields: Json, *, refused: bool = False) -> Json:
        arguments = {"bookId": book_id, "json": True, **fields}
        result = await client.call_tool(f"webnovel_{tool}", arguments)
        assert result.is_error == refused, (tool, arguments, result)
        assert result.content[0].type == "text", (tool, arguments, result)
        return json.loads(result.content[0].text)

    # The SDK would fall back to the older handshake, which client.ts covers, without a word.
    assert client.protocol_version == "2026-07-28", client.protocol_version
    listing = await client.list_tools()
    tools = {tool.name for tool in listing.tools}
    assert tools >= {"webnovel_init", "webnovel_commit", "webnovel_query"}, tools
    assert listing.ttl_ms > 0, listing.ttl_ms

    reply = await call("init", STORY["book"])
    assert reply["bookId"] == book_id, reply
    reply = await call("commit", STORY["prelude"])
    assert reply["committed"] is True, reply

    reply = await call("commit", STORY["deadManSpeaks"], refused=True)
    errors = [(f["rule"], f["quote"]) for f in reply["findings"] if f["severity"] == "error"]
    assert errors == [("absent-character", '"Go," Ash said.')], reply

    reply = await call("commit", STORY["goodChapter"])
    assert (reply["committed"], reply["revision"]) == (True, 1), reply

    ash = (await call("query", {"kind": "character", "name": "Ash"}))["character"]
    assert (ash["name"], ash["status"], ash["aliases"]) == ("Ash", "dead", ["摆渡人"]), ash
    mira = (await call("query", {"kind": "character", "name": "Mira"}))["character"]
    assert (mira["status"], mira["location"]) == ("active", "the lighthouse"), mira


async def main(url: str, token: str, command: str, root: str) -> None:
    headers = {"Authorization": f"Bearer {token}"}
    async with httpx2.AsyncClient(headers=headers, timeout=60, trust_env=False) as http:
        servers = {
            "bearer": streamable_http_client(url, http_client=http),
            "stdio": StdioServerParameters(command=command, args=["--stdio", "--root", root]),
        }
        for way, server in servers.items():
            async with Client(server, read_timeout_seconds=60) as client:
                await write_chapter(client, f"python-{way}")
            print(f"ok   Python SDK, {way}")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
