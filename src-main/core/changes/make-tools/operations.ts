import { unique } from '../../collections';
import { citationsIn } from '../../project/citations';
import { promptOf } from '../../project/origin';
import { isPrivatePath } from '../../project/private-paths';
import type { Secret } from '../../project/secrets';
import { textAt } from '../../project/tree';
import type { Agent, Project } from '../../project/types';
import { slugOf } from '../../text';
import { type FoundCall, freeIdentifier, isWrite, type UnreadCall } from './calls/call';
import { curlCalls } from './calls/curl';
import { openApiCalls } from './calls/openapi';
import { scriptCalls } from './calls/scripts';
import { type Operation, toOperation } from './to-operation';
import { Variables } from './variables';

export type { Operation };

export interface Survey {
  /** Begins the names of the variables that the server adds. */
  prefix: string;
  operations: Operation[];
  unread: UnreadCall[];
  literals: Secret[];
}

const READERS: [RegExp, (path: string, text: string) => FoundCall[]][] = [
  [/\.(md|sh|bash|zsh)$/, curlCalls],
  [/\.(py|[cm]?[jt]s)$/, scriptCalls],
  [/\.(json|ya?ml)$/, openApiCalls],
];

export function serverNameFor(agent: Agent): string {
  return `${slugOf(agent.name, 20) || 'agent'}-api`;
}

function shapeOf({ base, path }: Operation): string {
  return base.variable + path.replace(/\{\{\w+\}\}/g, '{}').replace(/\/$/, '');
}

function pathInputs({ path }: Operation): string[] {
  return path.match(/(?<=\{\{)\w+(?=\}\})/g) ?? [];
}

/** Calls that differ only in their values are one operation. */
function distinct(operations: Operation[]): Operation[] {
  const groups = Map.groupBy(operations, (operation) =>
    JSON.stringify([
      operation.method,
      shapeOf(operation),
      Object.keys(operation.query).sort(),
      Object.keys(operation.body?.template instanceof Object ? operation.body.template : {}).sort(),
    ]),
  );
  const ids = new Set<string>();
  return [...groups.values()].flatMap((group) =>
    group.slice(0, 1).map((operation) => {
      const id = freeIdentifier(operation.id, (candidate) => ids.has(candidate));
      ids.add(id);
      return { ...operation, id };
    }),
  );
}

/** The read of the resource that a write changes: the longest that needs only the write's own ids. */
function readBefore(write: Operation, operations: Operation[]): Operation['readFirst'] {
  const [read] = operations
    .filter(({ method }) => method === 'GET')
    .filter((other) => shapeOf(other).endsWith('{}') && `${shapeOf(write)}/`.startsWith(`${shapeOf(other)}/`))
    .filter((other) => other.inputs.required.every((name) => pathInputs(other).includes(name)))
    .sort((first, second) => shapeOf(second).length - shapeOf(first).length);
  if (!read) return undefined;
  const inputs = pathInputs(read).map((name, index) => [name, pathInputs(write)[index] ?? name] as const);
  return { operation: read.id, inputs: Object.fromEntries(inputs) };
}

/** Reads an agent's prompt and the files that it cites. */
export function surveyCalls(project: Project, agent: Agent): Survey {
  const { tree } = project;
  const prefix = serverNameFor(agent).replace(/^\d/, 'n$&').replaceAll('-', '_').toUpperCase();
  const variables = new Variables(prefix);
  const cited = citationsIn(tree, agent.path, agent.body, agent.plugin?.root)
    .map(({ path }) => path)
    .filter((path) => !isPrivatePath(path) && !tree.files.get(path)?.ignored);
  const prompt = promptOf(project, agent);
  const found = unique([prompt.path, ...cited]).flatMap((path) => {
    const isPrompt = path === prompt.path;
    const text = isPrompt ? '\n'.repeat(prompt.skipped) + (prompt.file.text ?? '') : (textAt(tree, path) ?? '');
    const calls = (isPrompt ? curlCalls : READERS.find(([name]) => name.test(path))?.[1])?.(path, text) ?? [];
    return calls.map((call) => ('unread' in call ? call : toOperation(call, text, variables)));
  });
  const operations = distinct(found.filter((item) => 'id' in item));
  return {
    prefix,
    operations: operations.map((one) => (isWrite(one) ? { ...one, readFirst: readBefore(one, operations) } : one)),
    unread: found.filter((item) => 'unread' in item),
    literals: variables.literals,
  };
}

export function findOperations(project: Project, agent: Agent): Operation[] {
  return surveyCalls(project, agent).operations;
}
