import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const SYLLABLES = 'ba ce di fo gu ha je ki lo mu na pe ri so tu va'.split(' ');
const TEAM_SIZE = 10;

function wordFor(number: number): string {
  return [number, number >> 4, number >> 8].map((part) => SYLLABLES[part & 15]).join('');
}

export function agentName(index: number): string {
  return `${wordFor(index)}-desk-${index}`;
}

/** About 3 kB, of which a part is shared with its team and a part with everyone, as in real collections. */
function agentFile(index: number, count: number): string {
  let seed = index + 1;
  const word = (): string => wordFor((seed = (seed * 48_271) % 2_147_483_647));
  const sentence = (): string => `Check the ${Array.from({ length: 14 }, word).join(' ')} before you go on.`;
  const team = Math.floor(index / TEAM_SIZE);
  const tools = ['Read', 'Grep', 'Agent', `mcp__data__get_${wordFor(team)}`, `mcp__data__update_${wordFor(index)}`];
  return `---
name: ${agentName(index)}
description: Use for questions on ${word()} and ${word()}${index % 9 === 0 ? '. Example: a refund' : ''}.
tools: ${tools.join(', ')}
model: ${index % 3 === 0 ? 'haiku' : 'sonnet'}
---

You work for team ${team}. Read \`notes/team-${team}.md\` first, and never promise a date that a tool has not given.

## Steps

${Array.from({ length: 22 }, (_, step) => `${step + 1}. ${sentence()}`).join('\n')}

For anything else, ask the \`${agentName((index + 1) % count)}\` agent. It works beside ${agentName((index + 7) % count)}.
Always answer briefly, in the customer's own language.
`;
}

/** A temporary folder of generated agents, with a routing table, a main agent and an owner for each. */
export function writeLargeProject(count: number): string {
  const dir = mkdtempSync(join(tmpdir(), 'loopfold-bench-'));
  const indexes = Array.from({ length: count }, (_, index) => index);
  const pathOf = (index: number): string => `.claude/agents/${agentName(index)}.md`;
  const files = {
    ...Object.fromEntries(indexes.map((index) => [pathOf(index), agentFile(index, count)])),
    '.claude/agents/front.md':
      '---\nname: front\ndescription: Routes requests.\ntools: Agent, Read\n---\n\nBe brief.\n',
    '.claude/settings.json': '{ "agent": "front" }\n',
    '.mcp.json': '{ "mcpServers": { "data": { "command": "data-server" } } }\n',
    'CLAUDE.md': `| Topic | Agent |\n|---|---|\n${indexes.map((index) => `| ${wordFor(index)} | \`${agentName(index)}\` |\n`).join('')}`,
    CODEOWNERS: indexes.map((index) => `/${pathOf(index)} @team-${Math.floor(index / TEAM_SIZE)}\n`).join(''),
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
  return dir;
}

export function median(values: number[]): number {
  return values.toSorted((first, second) => first - second)[values.length >> 1] ?? 0;
}
