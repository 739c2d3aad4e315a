import { expect, it } from 'vitest';
import { agent, agentPath, projectOf } from '../changes/testing/projects';
import { edgesOf } from './edges';
import { relationsOf } from './relations';

const team = { ...agent('planner'), ...agent('coder'), ...agent('qa-lead') };
// The main loop can reach every agent, so one that is named and not called stays on offer.
const kindsIn = (text: string, path = 'CLAUDE.md') =>
  edgesOf(projectOf(team, { [path]: text })).flatMap(({ to, kind, evidence }) =>
    evidence.length > 0 ? `${kind} ${to.slice(6)}` : [],
  );

it.each([
  ['Task(subagent_type="coder")', ['calls coder']],
  ['Hand the result to qa-lead.', ['calls qa-lead']],
  ['Launch the planner and coder agents.', ['calls planner', 'calls coder']],
  ['Spawn up to three coder agents.', ['calls coder']],
  ['| Step | Agent |\n|-|-|\n| Build | coder |', ['calls coder']],
  ['```\nplanner --> coder\n```', ['calls planner', 'calls coder']],
  ['先调用planner，再把结果交给 qa-lead 审核。', ['calls planner', 'calls qa-lead']],
  ['不要调用qa-lead，请使用`coder`。', ['offers qa-lead', 'calls coder']],
  ['Use `coder` instead of `planner`.', ['calls coder', 'offers planner']],
  ['You should not directly call the planner or coder agents.', ['offers planner', 'offers coder']],
  ['It works beside qa-lead.', ['offers qa-lead']],
  ['A good coder is a good planner.', []],
  ['See docs/qa-lead.md and https://x.test/qa-lead.', []],
])('reads %j', (text, expected) => {
  expect(kindsIn(text)).toEqual(expected);
});

it.each(['AGENTS.md', 'web/CLAUDE.md'])('reads calls in %s', (path) => {
  expect(kindsIn('Ask the coder agent.', path)).toEqual(['calls coder']);
});

it('cites the line of each call, and takes no call from an agent that cannot delegate', () => {
  const edges = edgesOf(
    projectOf(team, agent('a', '', 'One.\nAsk qa-lead.'), agent('b', 'tools: Read', 'Ask qa-lead.')),
  );
  expect(edges.filter(({ from }) => from !== 'main')).toEqual([
    { from: 'agent:a', to: 'agent:qa-lead', kind: 'calls', evidence: [{ path: agentPath('a'), line: 7 }] },
    { from: 'agent:b', to: 'agent:qa-lead', kind: 'mentions', evidence: [{ path: agentPath('b'), line: 7 }] },
  ]);
});

it('orders the stages of an arrow chain', () => {
  const relations = relationsOf(projectOf(team, { 'CLAUDE.md': '\n`planner` (first) → coder -> qa-lead' }));
  expect(relations.map(({ from, kind, to }) => `${from} ${kind} ${to}`)).toEqual([
    'agent:planner follows agent:coder',
    'agent:coder follows agent:qa-lead',
  ]);
});

it('ties agents that share a tool or a file, unless most of a large team does', () => {
  const crowd = 'c d e f g h i'.split(' ').map((name) => agent(name, 'tools: mcp__wiki__search'));
  const project = projectOf(
    agent('a', 'tools: Read, mcp__crm__find', 'Write `out/plan.md`.'),
    agent('b', 'tools: Read, mcp__crm__find', 'First:\nread ./out/plan.md.'),
    ...crowd,
  );
  expect(relationsOf(project)).toMatchObject([
    { from: 'agent:a', to: 'agent:b', kind: 'shares', subjects: ['mcp__crm__find', 'out/plan.md'] },
  ]);
  expect(relationsOf(project)[0]?.evidence).toContainEqual({ path: agentPath('b'), line: 8 });
});
