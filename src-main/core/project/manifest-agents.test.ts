import { describe, expect, it } from 'vitest';
import { editFrom } from '../changes/edit';
import { baselineOf, nextVariant } from '../changes/plan';
import { filesWithRule, routingLeft } from '../changes/rules';
import { changed, folded, merged, projectOf } from '../changes/testing/projects';
import { apiBundle } from '../export/api/api-export';
import { pluginBundle } from '../export/plugin/plugin-export';
import { edgesOf } from '../graph/edges';

const MANIFEST = `version: 1
command: [python, app.py]
tools: [tools.json]
main:
  prompt: app.py#ROUTER
agents:
  # Money
  billing:
    description: Answers questions on invoices.
    prompt: prompts/billing.txt
    tools: [get_order, tools/refund.yaml]
    handoff: true
    callers:
      - {from: main, file: app.py, lines: 4-5, code: 'if topic == "billing":'}
  delivery:
    description: Says where an order is.
    prompt: crew.yaml#delivery.backstory
    tools: [get_order, track_parcel]
    callers: [{from: main}, {from: billing}]
`;
const FILES = {
  'loopfold.yaml': MANIFEST,
  'app.py':
    'ROUTER = "For invoices, ask the billing agent."\n\ndef route(topic):\n    if topic == "billing":\n        return run(0)\n    return run(1)\n',
  'prompts/billing.txt': 'Explain the invoice.\n',
  'crew.yaml': 'delivery:\n  role: Courier # Ours\n  backstory: Track the parcel.\n',
  'tools.json': JSON.stringify([
    { name: 'get_order', description: 'An order.', input_schema: { type: 'object', required: ['id'] } },
    { type: 'function', function: { name: 'track_parcel', parameters: { type: 'object' } } },
  ]),
  'tools/refund.yaml': 'name: issue_refund\ninputSchema: {type: object}\n',
};
const project = projectOf(FILES);
const withManifest = (old: string, text: string) => projectOf(FILES, { 'loopfold.yaml': MANIFEST.replace(old, text) });

describe('a manifest', () => {
  it('gives agents, tools and calls', () => {
    expect(project.diagnostics).toEqual([]);
    expect(project.command).toEqual(['python', 'app.py']);
    expect(project.agents.map(({ name, body, tools, handoff }) => [name, body, tools, handoff])).toEqual([
      ['main', 'For invoices, ask the billing agent.', ['Agent(billing, delivery)'], false],
      ['billing', 'Explain the invoice.\n', ['get_order', 'issue_refund', 'Agent(delivery)'], true],
      ['delivery', 'Track the parcel.', ['get_order', 'track_parcel'], false],
    ]);
    expect(project.tools[0]?.inputSchema).toEqual({ type: 'object', required: ['id'] });
    expect(edgesOf(project)[0]).toMatchObject({
      from: 'main',
      to: 'agent:billing',
      kind: 'calls',
      evidence: [{ path: 'app.py', line: 4 }, { line: 1 }],
    });
  });

  it('finds a caller’s lines after they move', () => {
    const moved = projectOf(FILES, { 'app.py': `\n\n${FILES['app.py']}` });
    expect(moved.agents[1]?.origin).toMatchObject({ callers: [{ lines: [6, 7] }] });
  });

  it.each([
    ['version: 1', 'version: 2', 'manifest-invalid', 1],
    ['handoff:', 'hand_off:', 'manifest-invalid', 12],
    ['[python, app.py]', 'python app.py', 'manifest-invalid', 2],
    ['billing.txt', 'gone.txt', 'manifest-prompt', 10],
    ['prompts/billing.txt', '../../etc/passwd', 'manifest-prompt', 10],
    ['app.py#ROUTER', 'app.py', 'manifest-prompt', 5],
    ['tools/refund.yaml', 'crew.yaml', 'manifest-tools', 11],
    ['track_parcel', 'trace_parcel', 'undefined-tool', 18],
    ['topic ==', 'kind ==', 'stale-caller', 14],
    ['from: billing', 'from: sales', 'manifest-agent', 19],
  ])('names the fault when %s becomes %s', (old, text, code, line) => {
    expect(withManifest(old, text).diagnostics).toMatchObject([{ path: 'loopfold.yaml', code, line }]);
  });

  it('reads the same however it was saved', () => {
    const manifest = `\uFEFF${MANIFEST.replace('version: 1', 'version: "1"').replaceAll('from: main', 'from: Main').replaceAll('\n', '\r\n')}`;
    const saved = projectOf(FILES, {
      'loopfold.yaml': manifest,
      'tools.json': `\uFEFF// Ours\r\n${FILES['tools.json']}`,
    });
    expect([saved.agents, saved.tools, saved.diagnostics]).toEqual([project.agents, project.tools, []]);
  });

  it('reads no private file', () => {
    const { agents } = projectOf(FILES, {
      'loopfold.yaml': MANIFEST.replace('prompts/billing.txt', '.env'),
      '.env': 'KEY=1',
    });
    expect(agents[1]).toMatchObject({ body: '', loads: false });
  });
});

describe('a change to such a project', () => {
  it('folds, names the shortcut, and lists the routing code without touching it', () => {
    const result = folded(project, 'billing');
    expect(result.after.diagnostics).toEqual([]);
    expect(result.text('skills/billing/SKILL.md')).toContain('Explain the invoice.');
    expect(result.after.mainAgent?.tools).toEqual(['Skill', 'get_order', 'issue_refund', 'Agent(delivery)']);
    expect(result.text('app.py')).toBe(FILES['app.py'].replace('ask the billing agent', 'use the billing skill'));
    expect(result.line('routing-code')?.evidence.map(({ line }) => line)).toEqual([4, 5]);
    const { rule } = result.line('shortcut:delivery')!;
    expect(
      changed(result.after, editFrom(result.tree, filesWithRule(result.after, rule!))).after.mainAgent?.body,
    ).toContain(rule!.text);
  });

  it('knows which routing lines are left', () => {
    const first = nextVariant(baselineOf(project.tree), { id: 'a', change: { kind: 'fold', agent: 'billing' } });
    const change = editFrom(first.project.tree, [{ path: 'app.py', text: 'ROUTER = "Help."\n' }]);
    expect([routingLeft(first).length, routingLeft(nextVariant(first, { id: 'b', change })).length]).toEqual([2, 0]);
  });

  it('marks a rule that an edit drops from a prompt in any kind of file', () => {
    const strict = projectOf(FILES, { 'app.py': FILES['app.py'].replace('agent."', 'agent. Never guess."') });
    const { lost } = changed(strict, editFrom(strict.tree, [{ path: 'app.py', text: FILES['app.py'] }]));
    expect(lost).toEqual(['dropped:app.py#main']);
  });

  it('merges into one entry with its own prompt file', () => {
    const result = merged(project, 'billing', 'delivery');
    expect(result.after.diagnostics).toEqual([]);
    expect(result.after.agents).toMatchObject([
      { tools: ['Agent(desk)'] },
      { path: 'prompts/desk.md', handoff: true, tools: ['get_order', 'issue_refund', 'track_parcel'] },
    ]);
  });

  it('makes a tool of a handoff, and edits a prompt where it lies', () => {
    expect(changed(project, { kind: 'as-tool', agent: 'billing' }).agent('billing')).toMatchObject({
      handoff: false,
      loads: true,
    });
    const result = changed(project, { kind: 'as-tool', agent: 'delivery' });
    expect(result.text('crew.yaml')).toMatch(/# Ours[\s\S]*Called as a tool/);
    expect(result.text('loopfold.yaml')).toContain('# Money');
  });

  it('exports its prompts and tool definitions', () => {
    const { after } = folded(project, 'billing');
    const textIn = (entry: unknown) => (entry as { file: { text: string } }).file.text;
    const tools = JSON.parse(textIn(apiBundle(after, {}).entries.get('tools.json')));
    expect(tools.map(({ name }: { name: string }) => name)).toEqual(['Skill', 'Agent', 'get_order', 'issue_refund']);
    expect(textIn(pluginBundle(after, 'shop', {}).entries.get('agents/delivery.md'))).toMatch(
      /^---\nname: delivery[\s\S]*Track the parcel/,
    );
  });
});
