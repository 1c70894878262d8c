// @ts-nocheck
// client.cjs STYLE COMMAND...: the official client, driven by lines of JSON. It prints one for each result and form.
//   {"list": true}   {"call": {"name", "arguments"}}   {"answer": the reply to the open form}
const readline = require("node:readline");

const [style, command, ...args] = process.argv.slice(2);
const stateless = style === "stateless";
const library = stateless ? "@modelcontextprotocol/client" : "@modelcontextprotocol/sdk/client";
const { Client } = require(library);
const { StdioClientTransport } = require(library + (stateless ? "/stdio" : "/stdio.js"));

const print = (value) => console.log(JSON.stringify(value));
const failed = (error) => print({ failure: String(error) });
const client = new Client({ name: "test", version: "1" }, {
  capabilities: style === "plain" ? {} : { elicitation: { form: {} } },
  versionNegotiation: { mode: { pin: "2026-07-28" } },
});

let answer;
if (style !== "plain") {
  const method = stateless ? "elicitation/create" : require("@modelcontextprotocol/sdk/types.js").ElicitRequestSchema;
  client.setRequestHandler(method, (request) => new Promise((resolve) => {
    answer = resolve;
    print(request.params);
  }));
}

async function main() {
  await client.connect(new StdioClientTransport({ command, args, env: process.env }));
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const order = JSON.parse(line);
    if (order.answer) answer(order.answer);
    else (order.list ? client.listTools() : client.callTool(order.call)).then(print, failed);
  }
  await client.close();
}

main().catch(failed);
