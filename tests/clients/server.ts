// A server on loopback, for a script whose arguments are WEBNOVELD and ROOT. It keeps its port when started again.

import { spawn, spawnSync, type ChildProcess } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { dirname, join } from "node:path";

const [webnoveld, root] = process.argv.slice(2);
export const token = randomBytes(24).toString("hex");
export let port = "0";
let server: ChildProcess;

export async function startServer(): Promise<void> {
  const env = { WEBNOVEL_ROOT: root, WEBNOVEL_TOKEN: token, WEBNOVEL_BIND: "127.0.0.1", WEBNOVEL_PORT: port };
  server = spawn(webnoveld, { env });
  let log = "";
  port = await new Promise((resolve, reject) => {
    server.on("exit", () => {
      reject(new Error(log));
    });
    for (const stream of [server.stdout, server.stderr]) {
      stream?.on("data", (chunk) => {
        const found = /listening address=127\.0\.0\.1:(\d+)/.exec((log += String(chunk)));
        if (found) resolve(found[1]);
      });
    }
  });
}

export async function killServer(): Promise<void> {
  server.kill("SIGKILL");
  await once(server, "exit");
}

export function ctl(...args: string[]): string {
  return spawnSync(join(dirname(webnoveld), "webnovelctl"), ["--root", root, ...args], { encoding: "utf8" }).stdout;
}

/** Calls a tool as the author's model would. */
export function tool(name: string, args: object): Record<string, unknown> {
  return JSON.parse(ctl("call", name, JSON.stringify({ ...args, json: true }))) as Record<string, unknown>;
}
