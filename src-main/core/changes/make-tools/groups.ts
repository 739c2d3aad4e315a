import { LoopfoldError } from '../../problem';
import { listNames } from '../../text';
import type { ToolGroup } from '../change';
import { isWrite } from './calls/call';
import { type Operation, pathWords } from './to-operation';

/** With the server's name, a tool's full name then stays within the API's 64 characters. */
const LONGEST_NAME = 30;

function intentOf(operation: Operation): { name: string; description: string } {
  const resource = pathWords(operation.path)[0] ?? 'data';
  const verb = !isWrite(operation) ? 'look_up' : operation.method === 'DELETE' ? 'delete' : 'change';
  const words = { look_up: 'Look up', delete: 'Delete', change: 'Create, change or act on' }[verb];
  const effect = isWrite(operation) ? 'Needs approval.' : 'Changes nothing.';
  return {
    name: `${verb}_${resource}`.slice(0, LONGEST_NAME),
    description: `${words} ${resource.replaceAll('_', ' ')}. ${effect}`,
  };
}

/** One tool for each thing that a user wants of a resource: to look it up, change it or delete it. */
export function defaultGroups(operations: Operation[]): ToolGroup[] {
  const intents = operations.map((operation) => ({ ...intentOf(operation), id: operation.id }));
  return [...Map.groupBy(intents, ({ name }) => name)].map(([name, members]) => ({
    name,
    description: members[0]?.description ?? '',
    operations: members.map(({ id }) => id),
  }));
}

function refuse(message: string, nextStep: string): never {
  throw new LoopfoldError({ code: 'bad-tool-group', message, nextStep });
}

export function checkGroups(groups: ToolGroup[], operations: Operation[]): void {
  if (groups.length === 0) refuse('There are no tools to make.', 'Give at least one group.');
  const byId = new Map(operations.map((operation) => [operation.id, operation]));
  const [names, placed] = [new Set<string>(), new Set<string>()];
  for (const { name, description, operations: ids } of groups) {
    if (!/^[A-Za-z][\w-]*$/.test(name) || name.length > LONGEST_NAME) {
      refuse(`"${name}" cannot name a tool.`, `Use a letter, then letters, digits, _ or -, ${LONGEST_NAME} at most.`);
    }
    if (names.has(name)) refuse(`Two tools are named "${name}".`, 'Rename one, or join them.');
    names.add(name);
    if (description.trim() === '') refuse(`"${name}" has no description.`, 'Say when the model should use it.');
    if (ids.length === 0) refuse(`"${name}" has no operations.`, 'Give it one, or remove it.');
    const writes = ids.map((id) => {
      const operation = byId.get(id);
      if (!operation) refuse(`There is no operation "${id}".`, `Choose from ${listNames([...byId.keys()], 12)}.`);
      if (placed.has(id)) refuse(`"${id}" is listed twice.`, 'Keep each operation in one tool.');
      placed.add(id);
      return isWrite(operation);
    });
    if (new Set(writes).size > 1) {
      refuse(`"${name}" mixes reads and writes.`, 'Part them, so that the reads can be marked read-only.');
    }
  }
}
