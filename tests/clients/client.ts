// Writes a chapter through the official TypeScript SDK, once for each way to connect.
// Usage: node client.ts URL TOKEN WEBNOVELD STDIO_ROOT

import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { CallToolResultSchema } from "@modelcontextprotocol/sdk/types.js";
import story from "./story.json" with { type: "json" };

interface Reply {
  bookId?: string;
  committed?: boolean;
  revision?: number;
  findings?: { rule: string; severity: string; quote: string }[];
  character?: { name: string; aliases: string[]; status: string; location: string };
}

async function writeChapter(client: Client, bookId: string): Promise<void> {
  async function call(tool: string, fields: object, refused = false): Promise<Reply> {
    const request = { name: `webnovel_${tool}`, arguments: { bookId, json: true, ...fields } };
    const result = CallToolResultSchema.parse(await client.callTool(request));
    const exchange = JSON.stringify({ request, result });
    assert.equal(result.isError ?? false, refused, exchange);
    assert(result.content[0]?.type === "text", exchange);
    return JSON.parse(result.content[0].text) as Reply;
  }

  assert.equal(client.getServerVersion()?.name, "webnoveld");
  const tools = (await client.listTools()).tools.map((tool) => tool.name);
  for (const name of ["webnovel_init", "webnovel_commit", "webnovel_query"]) {
    assert(tools.includes(name), `${name} is not among ${tools.join(", ")}`);
  }

  assert.equal((await call("init", story.book)).bookId, bookId);
  assert.equal((await call("commit", story.prelude)).committed, true);

  const { findings } = await call("commit", story.deadManSpeaks, true);
  assert.deepEqual(
    findings?.filter((found) => found.severity === "error").map(({ rule, quote }) => [rule, quote]),
    [["absent-character", '"Go," Ash said.']],
  );

  const { committed, revision } = await call("commit", story.goodChapter);
  assert.deepEqual([committed, revision], [true, 1]);

  const { character: ash } = await call("query", { kind: "character", name: "Ash" });
  assert.deepEqual([ash?.name, ash?.status, ash?.aliases], ["Ash", "dead", ["摆渡人"]]);
  const { character: mira } = await call("query", { kind: "character", name: "Mira" });
  assert.deepEqual([mira?.status, mira?.location], ["active", "the lighthouse"]);
}

const [url, token, command, root] = process.argv.slice(2);
const transports: Record<string, Transport> = {
  bearer: new StreamableHTTPClientTransport(new URL(url), {
    requestInit: { headers: { Authorization: `Bearer ${token}` } },
  }),
  "token-url": new StreamableHTTPClientTransport(new URL(`${url}/${token}`)),
  stdio: new StdioClientTransport({ command, args: ["--stdio", "--root", root] }),
};

for (const [way, transport] of Object.entries(transports)) {
  const client = new Client({ name: "webnoveld-tests", version: "1" });
  // The SDK reports some faults, such as a stray line on standard output, only here.
  const errors: Error[] = [];
  client.onerror = (error): void => void errors.push(error);
  try {
    await client.connect(transport);
    await writeChapter(client, `typescript-${way}`);
    assert.deepEqual(errors, []);
  } finally {
    await client.close();
  }
  console.log(`ok   TypeScript SDK, ${way}`);
}
