import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Locator } from '@playwright/test';
import { parseXml } from '@rgrove/parse-xml';
import { expectAccessible } from './axe';
import { test } from './fixtures';
import { agentFile, writeFiles } from './launch';

const desks = (...names: string[]) => Object.assign({}, ...names.map((name) => agentFile(name)));

function writeMarketplace(dir: string) {
  for (let plugin = 0; plugin < 20; plugin++) {
    const root = join(dir, `plugins/kit${plugin}`);
    writeFiles(root, { '.claude-plugin/plugin.json': JSON.stringify({ name: `kit${plugin}` }) });
    for (const role of ['writer', 'editor', 'tester', 'planner']) {
      const body = role === 'planner' ? `Use the writer${plugin} agent to draft it.` : undefined;
      writeFiles(root, { [`agents/${role}.md`]: Object.values(agentFile(`${role}${plugin}`, body))[0]! });
    }
  }
  return writeFiles(dir, { CODEOWNERS: '* @acme/core\n/plugins/kit3/ @acme/docs\n' });
}

test('a large project has groups, search, focus, filters, a minimap and less detail from afar', async ({
  open,
  scratch,
}) => {
  const window = await open([writeMarketplace(join(scratch, 'project'))]);
  const { page } = window;
  const cards = page.getByRole('group', { name: /^Subagent / });
  await expect(window.button(/^Group kit1 /)).toContainText('4 subagents');
  await expect(cards).toHaveCount(0);
  await expect(page.getByRole('img', { name: 'Minimap' })).toBeVisible();
  await window.button(/^Group kit1 /).click();
  await expect(cards).toHaveCount(4);
  await expectAccessible(page);
  await window.chooseFromContextMenu(window.button(/^Group kit1 /), 'Collapse this group');
  await expect(cards).toHaveCount(0);

  await page.getByRole('combobox', { name: 'Find a node' }).fill('planner17');
  await expect(window.button(/^Group kit17 /)).toContainText('1 found');
  await page.getByRole('option', { name: /^planner17/ }).click();
  await expect(window.node('Subagent planner17')).toBeFocused();
  await expect(window.region('Connections')).toContainText('plugins/kit17/agents/planner.md:6');
  await page.keyboard.press('n');
  await expect(cards).toHaveText([/planner17/, /writer17/]);
  await page.keyboard.press('Escape');

  await window.button('Filter').click();
  await page.getByRole('combobox', { name: 'Owner' }).selectOption('@acme/docs');
  await page.keyboard.press('Escape');
  await expect(cards).toHaveText([/editor3/, /planner3/, /tester3/, /writer3/]);
  await window.button('Clear the filters', window.region('Canvas')).click();

  await window.button('View').click();
  await window.button('Owner').click();
  await expect(window.button(/^Group core /)).toContainText('76 subagents');
  await window.button('Expand all groups').click();
  await page.keyboard.press('Escape');
  await window.choose('More canvas actions', 'Fit the whole graph');
  await expect(cards).toHaveCount(80);
  await expect(window.node('Subagent tester3')).not.toContainText('Handles tester3 requests');
});

test('subagents stay joined to the main loop among many commands, which are counted', async ({ open, scratch }) => {
  const commands = Array.from({ length: 34 }, (_, index) => [
    `.claude/commands/job${index}.md`,
    'Use the billing agent.',
  ]);
  const window = await open([
    writeFiles(join(scratch, 'project'), { ...desks('billing', 'claims'), ...Object.fromEntries(commands) }),
  ]);
  await expect(window.page.locator('.react-flow__edge')).toHaveCount(2);
  await expect(window.inspector).toContainText(/Commands\s*34/);
  await window.goTo('Library');
  await expect(window.button('Skills and commands 34')).toBeVisible();
});

test('long names, paths and report lines are shown whole', async ({ open, scratch }) => {
  const [name, other] = ['codebase-pattern-finder', 'a-second-subagent-with-a-very-long-name-and-the-very-same-prompt'];
  const body = 'Find the patterns that the code follows, and quote an example of each with its file and line.';
  const window = await open([
    writeFiles(join(scratch, 'project'), { ...agentFile(name, body), ...agentFile(other, body) }),
  ]);
  await window.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.setContentSize(1024, 700));
  const clipped = (within: Locator) =>
    within.locator('*').evaluateAll((parts) =>
      parts
        .filter((part) => part.ownerDocument.defaultView.getComputedStyle(part).overflow === 'hidden')
        .filter((part) => part.scrollWidth > part.clientWidth + 1 || part.scrollHeight > part.clientHeight + 1)
        .map((part) => part.textContent),
    );
  await window.goTo('Suggestions');
  const suggestions = window.page.getByRole('list', { name: 'What to do next' });
  await expect(suggestions).toContainText(other);
  expect(await clipped(suggestions)).toEqual([]);

  await window.goTo('Canvas');
  await window.act(`Subagent ${name}`, 'Fold into a skill');
  await expect(window.region('Files')).toContainText('SKILL.md');
  const report = window.page.getByRole('list', { name: 'Boundary report' });
  for (const part of [window.node(`Skill ${name}`).locator('header'), window.steps, report, window.region('Files')])
    expect(await clipped(part)).toEqual([]);
});

test('cards stay put through a merge and a restart, and arranging writes nothing to the project', async ({
  open,
  scratch,
}) => {
  const dir = writeFiles(join(scratch, 'project'), desks('a', 'b', 'c', 'd'));
  const first = await open([dir]);
  const home = await first.placeOf('Subagent d');
  await first.drag(first.node('Subagent d'), first.region('Canvas'), { x: 110, y: 130 });
  await expect.poll(() => first.placeOf('Subagent d')).not.toBe(home);
  const dropped = await first.placeOf('Subagent d');
  await first.chooseFromContextMenu(first.node('Subagent d'), 'Move down');
  await expect.poll(() => first.placeOf('Subagent d')).not.toBe(dropped);
  expect(existsSync(join(dir, '.loopfold'))).toBe(false);

  const places = await Promise.all(['b', 'c', 'd'].map((name) => first.placeOf(`Subagent ${name}`)));
  await first.drag(first.node('Subagent a'), first.node('Subagent b'));
  await expect(first.steps).toHaveCount(2);
  await first.act('Subagent d', 'Fold into a skill');
  await expect(first.steps).toHaveCount(3);
  await first.app.close();

  const window = await open([dir]);
  expect(await Promise.all(['Subagent b-a', 'Subagent c', 'Skill d'].map((label) => window.placeOf(label)))).toEqual(
    places,
  );
  await window.chooseFromContextMenu(window.node('Skill d'), 'Put back in its place');
  await expect.poll(() => window.placeOf('Skill d')).toBe(home);
});

test('a drag shows what it would do or why it cannot, and several cards merge at once', async ({ open }) => {
  const window = await open(['--sample']);
  const { page } = window;
  const note = page.locator('.drop-preview');
  const foldZone = window.mainLoop.getByText('Fold into a skill');
  await window.hold(window.node('Subagent returns'), foldZone);
  await expect(note).toContainText(/gains \d+ tools.*get_order.*Context at start.*rules? at risk.*shipping/s);
  await window.node('MCP server shop').hover();
  await expect(note).toContainText('shop is an MCP server');
  await page.mouse.up();

  const [from, to] = [
    (await window.node('Subagent orders').boundingBox())!,
    (await window.node('Subagent shipping').boundingBox())!,
  ];
  await page.mouse.move(to.x + to.width - 10, to.y - 12);
  await page.keyboard.down('Shift');
  await page.mouse.down();
  await page.mouse.move(from.x + from.width + 30, from.y + 40, { steps: 6 });
  await page.mouse.up();
  await page.keyboard.up('Shift');
  await expect(window.inspector).toContainText('2 selected');
  await window.hold(window.node('Subagent returns'), foldZone);
  await expect(note).toContainText('one subagent at a time');
  await window.node('Subagent orders').hover();
  await page.mouse.up();
  await expect(window.steps).toHaveText([/Baseline/, /Merge orders \+ returns \+ shipping/]);
});

test('keys do what drags do, and a fold flies into the main loop unless motion is reduced', async ({
  open,
  scratch,
}) => {
  const window = await open([writeFiles(join(scratch, 'project'), desks('a', 'b', 'c'))]);
  const { page } = window;
  await page.emulateMedia({ reducedMotion: 'no-preference' });
  await window.node('Subagent a').focus();
  await page.evaluate(
    `window.flights = 0; addEventListener('animationstart', (event) => { if (event.animationName === 'flight') flights++; })`,
  );
  await page.keyboard.press('ArrowRight');
  await expect(window.node('Subagent b')).toBeFocused();
  const home = await window.placeOf('Subagent b');
  await page.keyboard.press('Shift+ArrowDown');
  await expect.poll(() => window.placeOf('Subagent b')).not.toBe(home);
  await page.keyboard.press('f');
  await expect(window.node('Skill b')).toBeVisible();
  await expect.poll(() => page.evaluate('flights')).toBe(1);

  await page.emulateMedia({ reducedMotion: 'reduce' });
  await window.node('Subagent a').press('Enter');
  await window.node('Subagent c').press('Shift+Enter');
  await page.keyboard.press('m');
  await window.confirm('Add to plan');
  await expect(window.node('Subagent a-c')).toBeVisible();
  await expect(page.locator('.flight')).toHaveCount(0);
  await page.keyboard.press('b');
  await expect(window.node('Subagent c')).toBeVisible();
  expect(await page.evaluate('flights')).toBe(1);
});

test('nodes light up in a run, and figures colour the graph, go stale and open their runs', async ({
  open,
  serve,
  sampleCopy,
}) => {
  // The model answers nothing until a node has been seen lit.
  let letAnswer = () => {};
  const seenLit = new Promise<undefined>((resolve) => (letAnswer = () => resolve(undefined)));
  const { env } = await serve({ intercept: () => seenLit });
  const window = await open([sampleCopy], env);
  const { page } = window;
  const shipping = window.node('Subagent shipping');
  await window.run();
  await expect(window.mainLoop).toContainText('At work');
  letAnswer();
  await expect(shipping).toContainText('p50', { timeout: 90_000 });
  await expect(window.button('Cancel run')).toBeHidden({ timeout: 90_000 });
  const widths = await page
    .locator('.link[data-look="observed"] path')
    .evaluateAll((paths) => paths.map((path) => path.getAttribute('stroke-width')));
  expect(new Set(widths).size).toBeGreaterThan(2);

  await window.button('View').click();
  await page.getByRole('combobox', { name: 'Colour by' }).selectOption('Cost');
  await page.keyboard.press('Escape');
  await expect(window.region('Canvas')).toContainText('the longest bar is $');
  await window.button(/^\$/, shipping).click();
  const runs = window.region('Runs behind the figure');
  await expect(runs).toContainText('Dearest first');
  await expectAccessible(page);
  await runs.getByRole('button').first().click();
  await expect(window.region('Step detail')).toBeVisible();
  await window.goTo('Canvas');

  appendFileSync(join(sampleCopy, '.claude/agents/shipping.md'), '\nBe brief.\n');
  await expect(shipping).toContainText('Stale');
  await expect(window.button('Run again')).toBeVisible();
});

test('traffic alone draws a graph, which cannot be changed and saves as SVG with its text', async ({
  open,
  scratch,
}) => {
  const odd = '<b>账单</b> & co';
  const rows = ['billing', 'billing', 'billing', odd].map((agent, index) =>
    JSON.stringify({ trace_id: `t${index}`, ts: '2026-01-02T10:00:00Z', agent }),
  );
  const log = join(writeFiles(scratch, { 'traces.jsonl': `${rows.join('\n')}\n` }), 'traces.jsonl');
  const window = await open([writeFiles(join(scratch, 'project'), { 'README.md': 'A router.' })]);
  const { page } = window;
  await expect(window.region('Canvas')).toContainText('No subagents here');
  await page.evaluate(`loopfold.call('importTraffic', [[${JSON.stringify(log)}]])`);
  const billing = window.node('Subagent billing');
  await expect(billing).toContainText(/Seen only in traffic.*Traffic 75%/);
  await expect(window.button('3 calls')).toBeVisible();
  await window.hold(billing, window.mainLoop.getByText('Fold into a skill'));
  await expect(page.locator('.drop-preview')).toContainText('no file to change');
  await page.mouse.up();
  await expect(window.steps).toHaveCount(1);

  const out = join(scratch, 'graph.svg');
  await window.app.evaluate(({ dialog }, filePath) => {
    dialog.showSaveDialog = async () => ({ canceled: false, filePath });
  }, out);
  await window.choose('More canvas actions', 'Save as SVG…');
  await expect(page.getByText('The graph is saved as SVG.')).toBeVisible();
  const svg = readFileSync(out, 'utf8');
  for (const text of [odd, '75%', '3 calls']) expect(parseXml(svg).text).toContain(text);
  expect(svg).not.toMatch(/<b>|<foreignObject|<image/);

  await window.button('75%', billing).click();
  await expect(window.button('Traces')).toHaveAttribute('aria-pressed', 'true');
});
