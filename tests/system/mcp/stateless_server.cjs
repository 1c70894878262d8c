// @ts-nocheck
// A server on the official library that speaks the 2026-07-28 revision, which the filesystem server does not.
const { McpServer } = require("@modelcontextprotocol/server");
const { serveStdio } = require("@modelcontextprotocol/server/stdio");

let count = 0;
const counted = () => ({ content: [{ type: "text", text: String(count) }] });

serveStdio(() => {
  const server = new McpServer({ name: "counter", version: "1" });
  server.registerTool("show", { annotations: { readOnlyHint: true } }, counted);
  server.registerTool("bump", { annotations: { destructiveHint: true } }, () => counted(++count));
  return server;
});
