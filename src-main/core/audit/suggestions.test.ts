import { describe, expect, it } from 'vitest';
import { tempFolder } from '../../engine/testing/folders';
import { agentFile } from '../../engine/testing/harness';
import { scanFolder } from '../../engine/workspace/scan';
import { baselineOf, replay } from '../changes/plan';
import { auditAgents } from './agent-audit';
import { factsOf } from './facts';
import { healthOf } from './health';
import { suggest } from './suggestions';
import { usageOf } from './usage';

const call = (agent, rest = {}) => ({
  agent,
  caller: null,
  durationMs: 6000,
  modelCalls: 3,
  promptTokens: 9000,
  costUsd: 0.01,
  readTokens: 500,
  returnedTokens: 100,
  inParallel: false,
  repeatedLookups: 0,
  tools: [],
  ...rest,
});
const times = (count, ...calls) => Array(count).fill({ calls, skills: [], tools: {} });
const agents = (...names) =>
  Object.fromEntries(
    names.map((name) => [`.claude/agents/${name}.md`, agentFile(name, 'tools: Read', `Only ${name} knows ${name}.`)]),
  );

function audit(files, traces = [], { changes = [], taskRoutes = [] } = {}) {
  const variant = replay(
    baselineOf(scanFolder(tempFolder(files))),
    changes.map((change, id) => ({ id: `step-${id}`, change })),
  ).at(-1);
  const evidence = {
    traffic: usageOf(traces, (name) => name),
    runs: usageOf([], (name) => name),
    taskCount: taskRoutes.length,
    taskRoutes,
  };
  const audits = auditAgents(variant.project, evidence);
  const suggestions = suggest(variant, audits, evidence);
  const health = Object.fromEntries(
    healthOf(variant.project, audits, evidence).map((finding) => [finding.mode, finding]),
  );
  return { audits, suggestions, health, ids: suggestions.map(({ id }) => id) };
}

describe('the queue', () => {
  it('merges agents that run back to back, and folds the busiest first', () => {
    const traces = [
      ...times(30, call('triage'), call('billing')),
      ...times(10, call('billing')),
      ...times(60, call('faq')),
    ];
    const { ids, suggestions } = audit(agents('billing', 'faq', 'triage'), traces);
    expect(ids).toEqual(['merge:triage+billing', 'fold:faq', 'fold:billing', 'fold:triage']);
    expect(suggestions[0]).toMatchObject({
      isHint: false,
      evidence: ['`billing` follows `triage` in 30 conversations: 30% of all, with a coupling of 1.00.'],
      forecast: { calls: 2, seconds: 4, tokens: 6000 },
    });
    expect(suggestions[1].forecast).toEqual({ calls: 1, seconds: 2, tokens: 2600 });
  });

  it.each([
    ['a coupling under a half', [...times(20, call('a'), call('b')), ...times(21, call('a')), ...times(21, call('b'))]],
    ['a share under a twentieth', [...times(4, call('a'), call('b')), ...times(96)]],
  ])('does not merge on %s', (_, traces) => {
    expect(audit(agents('a', 'b'), traces).ids.toSorted()).toEqual(['fold:a', 'fold:b']);
  });

  it('keeps a search agent that reads 40,000 tokens to return 300, and never merges it', () => {
    const traces = times(60, call('scout', { readTokens: 40_000, returnedTokens: 300 }), call('writer'));
    expect(audit(agents('scout', 'writer'), traces).suggestions).toMatchObject([
      {
        id: 'keep:scout',
        isHint: false,
        change: { reason: 'context-bloat', evidence: 'It reads about 40,000 tokens to return 300, over 60 calls.' },
      },
      { id: 'fold:writer' },
    ]);
  });

  it('keeps long parallel work, but not a single lookup that happens to run in parallel', () => {
    const traces = times(
      60,
      call('long', { inParallel: true, modelCalls: 9 }),
      call('short', { inParallel: true, modelCalls: 2 }),
    );
    expect(audit(agents('long', 'short'), traces).suggestions).toMatchObject([
      { id: 'keep:long', change: { reason: 'parallel-work' } },
      { id: 'fold:short' },
    ]);
  });

  it('calls everything a hint with little or no traffic, and lets a measurement overrule a name', () => {
    const files = agents('code-searcher', 'faq');
    expect(audit(files).suggestions).toMatchObject([
      { id: 'keep:code-searcher', isHint: true },
      { id: 'fold:faq', isHint: true },
    ]);
    expect(audit(files, times(5, call('code-searcher'))).suggestions).toMatchObject([
      { id: 'fold:code-searcher', isHint: true },
      { id: 'fold:faq', isHint: true },
    ]);
  });

  it('hints at merging agents that a prompt chains, until traffic says otherwise', () => {
    const files = { ...agents('bug-triage', 'bug-fixer'), 'CLAUDE.md': 'Pipeline: `bug-triage` → `bug-fixer`\n' };
    expect(audit(files).suggestions[0]).toMatchObject({
      kind: 'merge',
      isHint: true,
      evidence: ['CLAUDE.md:1 has `bug-fixer` follow `bug-triage`.'],
    });
    expect(audit(files, times(3, call('bug-triage'))).suggestions[0].kind).toBe('fold');
  });

  it('suggests removal only after enough traffic, and never of an agent that a task needs', () => {
    const files = agents('busy', 'idle', 'rare');
    expect(audit(files, times(49, call('busy'))).ids).not.toContain('remove-unused:idle');
    expect(audit(files, times(50, call('busy')), { taskRoutes: [['rare']] }).ids).toEqual([
      'fold:busy',
      'fold:rare',
      'remove-unused:idle',
    ]);
  });

  it.each([
    [
      'a forked skill',
      '.claude/skills/audit/SKILL.md',
      '---\nname: audit\ndescription: Audits.\ncontext: fork\nagent: idle\n---\nAudit it.',
    ],
    ['a command', '.claude/commands/audit.md', 'Use the `idle` subagent to audit it.'],
  ])('does not suggest removing an agent that %s calls', (_kind, path, text) => {
    const { ids } = audit({ ...agents('busy', 'idle'), [path]: text }, times(50, call('busy')));
    expect(ids).toEqual(['fold:busy', 'fold:idle']);
  });

  it('has a kept agent called as a tool, and then leaves it be', () => {
    const changes = [{ kind: 'keep', agent: 'a', reason: 'parallel-work' }];
    expect(audit(agents('a'), [], { changes }).ids).toEqual(['as-tool:a']);
    expect(audit(agents('a'), [], { changes: [...changes, { kind: 'as-tool', agent: 'a' }] }).ids).toEqual([]);
  });
});

describe('the audit', () => {
  it('leaves unknown what a format does not record', () => {
    const bare = call('a', { modelCalls: 0, costUsd: null, promptTokens: null, readTokens: 0, returnedTokens: 0 });
    expect(audit(agents('a'), times(2, bare)).audits[0].usage).toMatchObject({
      latencyMs: 6000,
      costUsd: null,
      readTokens: null,
      repeatedLookups: null,
    });
  });

  it('counts a lookup as repeated only when another context made it first', () => {
    const span = (id, parent, kind, name) => ({
      id,
      parent,
      kind,
      name,
      start: id,
      end: id + 1,
      input: { id: 7 },
      result: 'found',
    });
    const events = [
      span(0, null, 'agent', 'a'),
      span(1, 0, 'tool', 'get'),
      span(2, 0, 'tool', 'get'),
      span(3, null, 'agent', 'b'),
      span(4, 3, 'tool', 'get'),
    ];
    expect(factsOf(events).calls.map(({ repeatedLookups }) => repeatedLookups)).toEqual([0, 1]);
  });

  it('links each failure mode to what is behind it', () => {
    const files = {
      ...agents('a', 'b'),
      'CLAUDE.md': 'Always offer a refund for late orders.\n\nNever offer a refund for late orders.\n',
      CODEOWNERS: '/.claude/agents/a.md @team\n',
    };
    const { health } = audit(files, times(3, call('a'), call('b', { repeatedLookups: 2 })), {
      taskRoutes: [['a'], ['b']],
    });
    expect(health.handoffs.links[0]).toMatchObject({ agent: 'b', text: 'b repeats 2.0 lookups a call' });
    expect(health.overlap.links).toMatchObject([{ text: 'b has no owner' }]);
    expect(health.conflicts.links.map(({ line }) => line)).toEqual([1, 3]);
    expect(health['narrow-evals'].links).toMatchObject([
      { text: 'No task covers a and b, which run together in 3 conversations' },
    ]);
    expect(health['nested-loops'].summary).toBe('Nested loops run for about 12 s in each conversation.');
  });

  it('does not call healthy what nothing has measured', () => {
    const { health } = audit(agents('a'));
    expect([health.handoffs.status, health['nested-loops'].status]).toEqual(['unknown', 'unknown']);
  });
});
