import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { folded } from '../../core/changes/testing/projects';
import { edgesOf, loadReport } from '../../core/graph/edges';
import { nodeName } from '../../core/graph/types';
import { listField } from '../../core/project/frontmatter';
import { readProject } from '../../core/project/read-project';
import { QUIRKS, SHARED_DATA, tempFolder } from '../testing/folders';
import { scanFolder } from './scan';

const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));

describe('the public projects', () => {
  const folder = join(SHARED_DATA, 'projects');
  const expected = existsSync(folder) ? readJson(join(folder, 'expected.json')) : null;

  it.for(expected ? Object.keys(expected) : ['each'])('%s has the agents that its authors wrote', (name, { skip }) => {
    skip(!expected, `The public test data is not in ${folder}.`);
    const dir = tempFolder();
    execFileSync('tar', ['-xzf', join(folder, `${name}.tar.gz`), '-C', dir]);
    const byPath = (agents: { path: string; name: string; tools: unknown; loads: boolean }[]) =>
      Object.fromEntries(agents.map((agent) => [agent.path, [agent.name, agent.tools, agent.loads]]));
    expect(byPath(readProject(scanFolder(dir)).agents)).toEqual(byPath(expected[name].agents));
  });
});

describe('the quirks', () => {
  const quirks = Object.entries<Record<string, never>>(readJson(join(QUIRKS, 'expected.json')).files);
  const project = readProject(scanFolder(QUIRKS));
  const ofKind = (kind: string) => quirks.filter(([, quirk]) => quirk.kind === kind);
  const reached = (path: string, kind: string) =>
    edgesOf(project)
      .filter((edge) => edge.kind === kind && edge.evidence.some((place) => place.path === path))
      .map(({ to }) => nodeName(to))
      .sort();

  it('holds no other agents', () => {
    expect(project.agents.map(({ path }) => path).sort()).toEqual(
      ofKind('agent')
        .map(([path]) => path)
        .sort(),
    );
  });

  it.each(ofKind('agent'))('reads the agent %s', (path, quirk) => {
    const agent = project.agents.find((other) => other.path === path)!;
    expect(agent).toMatchObject({
      name: quirk.name,
      callName: quirk.scopedName ?? quirk.name,
      tools: quirk.tools,
      model: quirk.model,
      loads: quirk.claudeCodeLoads !== 'no',
      disallowedTools: quirk.disallowedTools ?? [],
      skills: quirk.skills ?? [],
    });
    expect(agent.description.startsWith(quirk.descriptionStart ?? '')).toBe(true);
    expect(agent.description.endsWith(quirk.descriptionEnd ?? '')).toBe(true);
    expect(agent.body.trimStart().startsWith(quirk.bodyStart ?? '')).toBe(true);
    for (const key of quirk.notKeys ?? []) expect(agent.fields).not.toHaveProperty(key);
  });

  it.each(ofKind('skill'))('reads the skill %s', (path, quirk) => {
    const skill = project.skills.find((other) => other.path === path)!;
    expect([skill.name, listField(skill.fields['allowed-tools'])]).toEqual([quirk.name, quirk.allowedTools ?? []]);
    expect(skill.description.startsWith(quirk.descriptionStart)).toBe(true);
  });

  it('reads the plugins and servers', () => {
    expect(project.plugins.map(({ name }) => name)).toEqual(ofKind('plugin').map(([, { name }]) => name));
    expect(project.servers.map(({ name }) => name)).toEqual(ofKind('mcp')[0]![1].servers);
  });

  it.each(quirks)('finds the edges and faults of %s', (path, quirk) => {
    expect(reached(path, 'calls')).toEqual([...((quirk.calls ?? []) as string[])].sort());
    expect(reached(path, 'mentions')).toEqual(expect.arrayContaining(quirk.mentions ?? []));
    expect(reached(path, 'uses')).toEqual(quirk.mcpServersUsed ?? []);
    const codes = loadReport(project).flatMap((finding) => (finding.path === path ? finding.code : []));
    expect(codes.map((code) => code.replace('yaml-broken', 'yaml-recovered')).sort()).toEqual(
      [...(quirk.diagnostics as string[])].sort(),
    );
  });

  it('folds each oddity as its author would want', () => {
    const skillOf = (name: string) => {
      const { after, successions } = folded(project, name);
      return after.skills.find(({ callName }) => callName === successions[0]!.to.name)!;
    };
    expect(folded(project, 'ledger-reader').lost).toContain('deny-list');
    expect(skillOf('Story Hour/Crafts 2.0').name).toBe('story-hour-crafts-2-0');
    expect(skillOf('card-issuer').name).toBe('card-issuer-skill');
    expect(skillOf('archive-guide').description.length).toBeLessThanOrEqual(1024);
    for (const text of ['\\$2', '\\$0.10', '\\$1', '---']) expect(skillOf('fee-quoter').body).toContain(text);
    expect(folded(project, 'room-booker').edits.map(({ path }) => path)).not.toContain('shared/room-booker.md');
  });
});
