import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { z } from 'zod';

export type Tool = (server: McpServer) => void;

interface Definition<Input extends z.ZodObject> {
  description: string;
  input: Input;
  readOnly: boolean;
  /** A thrown error reaches the model as a refusal, so its message says what to do instead. */
  run: (input: z.output<Input>) => string | object;
}

export function tool<Input extends z.ZodObject>(name: string, definition: Definition<Input>): Tool {
  const { description, readOnly, run } = definition;
  const inputSchema: z.ZodObject = definition.input;
  return (server) => {
    server.registerTool(name, { description, inputSchema, annotations: { readOnlyHint: readOnly } }, (input) => {
      const result = run(input as z.output<Input>);
      return { content: [{ type: 'text', text: typeof result === 'string' ? result : JSON.stringify(result) }] };
    });
  };
}

export function serve(name: string, tools: Tool[]): void {
  // Each reply that waits for the pipe adds a listener, and an eval asks for many long logs at once.
  process.stdout.setMaxListeners(0);
  serveStdio(() => {
    const server = new McpServer({ name, version: '1.0.0' });
    for (const register of tools) register(server);
    return server;
  });
}
