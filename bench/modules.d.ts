// For the type checker, which runs without Node's types or the packages that the benchmark installs.
declare module "@modelcontextprotocol/*";
declare module "node:*";
declare const process: { argv: string[]; env: Record<string, string> };
