import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type InputRequiredResult,
  McpServer,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { approve } from './approval.ts';
import { catalogue } from './catalogue.ts';
import { checkPermission, checkPrecondition } from './policy.ts';
import { buildRequest, setting } from './request.ts';
import { toolSchema, usageOf, validInputs } from './schemas.ts';
import { isWrite, send } from './send.ts';
import { type Call, type Inputs, type Operation, Refusal } from './types.ts';

function operationOf(id: string): Operation {
  const operation = catalogue.operations[id];
  if (!operation) throw new Error(`catalogue.ts has no operation "${id}".`);
  return operation;
}

function refuseIf(reason: string | null): void {
  if (reason !== null) throw new Refusal(`Refused: ${reason}`);
}

/** The resource that a write is about to change. */
async function readCurrent({ readFirst }: Operation, inputs: Inputs, signal: AbortSignal): Promise<unknown> {
  if (!readFirst) return undefined;
  const ids = Object.fromEntries(Object.entries(readFirst.inputs).map(([name, from]) => [name, inputs[from]]));
  const text = await send(operationOf(readFirst.operation), ids, signal).catch((error: Error) => {
    throw new Refusal(`Nothing was changed, because ${readFirst.operation} must succeed first. ${error.message}`);
  });
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function canAsk(server: McpServer, context: ServerContext): boolean {
  // Newer clients state their capabilities on each request, and older ones once.
  const envelope = context.mcpReq.envelope as Record<string, ClientCapabilities | undefined> | undefined;
  const { elicitation } = envelope?.[CLIENT_CAPABILITIES_META_KEY] ?? server.server.getClientCapabilities() ?? {};
  return elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined);
}

/** Validation, permission, precondition, approval and only then the call. */
async function run(
  server: McpServer,
  context: ServerContext,
  asked: Pick<Call, 'tool' | 'operation' | 'inputs'>,
): Promise<CallToolResult | InputRequiredResult> {
  const { signal, inputResponses: responses } = context.mcpReq;
  const operation = operationOf(asked.operation);
  const inputs = await validInputs(asked.operation, operation, asked.inputs);
  const user = setting(`${catalogue.prefix}_USER`) ?? 'anonymous';
  const call: Call = { ...asked, inputs, user, isWrite: isWrite(operation) };
  refuseIf(await checkPermission(call));
  if (call.isWrite) {
    // Nobody should be asked to approve a request that cannot be built.
    buildRequest(operation, inputs);
    refuseIf(await checkPrecondition(call, await readCurrent(operation, inputs, signal)));
    const variable = `${catalogue.prefix}_WRITES`;
    const question = approve(call, operation, { variable, canAsk: canAsk(server, context), responses });
    if (question) return question;
  }
  return { content: [{ type: 'text', text: await send(operation, inputs, signal) }] };
}

serveStdio(() => {
  const server = new McpServer({ name: catalogue.name, version: '1.0.0' });
  for (const tool of catalogue.tools) {
    const operations = new Map(tool.operations.map((id) => [id, operationOf(id)]));
    const usages = [...operations].map(([id, operation]) => `- ${id}${usageOf(operation)}: ${operation.summary}`);
    const definition = {
      description: [tool.description, ...usages].join('\n'),
      inputSchema: toolSchema(operations),
      annotations: { readOnlyHint: ![...operations.values()].some(isWrite) },
    };
    // The SDK returns a thrown refusal's message to the model as an error result.
    server.registerTool(tool.name, definition, ({ operation = tool.operations[0], ...inputs }, context) =>
      run(server, context, { tool: tool.name, operation: String(operation), inputs }),
    );
  }
  return server;
});
