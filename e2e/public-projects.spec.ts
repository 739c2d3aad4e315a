import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { test } from './fixtures';
import { ROOT } from './launch';

const ARCHIVES = process.env.LOOPFOLD_TEST_PROJECTS ?? join(ROOT, '../shared/data/projects');
const archives = existsSync(ARCHIVES) ? readdirSync(ARCHIVES).filter((name) => name.endsWith('.tar.gz')) : [];

if (archives.length === 0) {
  test('public projects open, fold and export', () =>
    test.skip(true, 'Set LOOPFOLD_TEST_PROJECTS to a folder of .tar.gz projects.'));
}

for (const archive of archives) {
  test(`${archive} opens, folds a subagent and exports`, async ({ open, scratch }) => {
    const dir = join(scratch, 'project');
    mkdirSync(dir);
    execFileSync('tar', ['-xzf', join(ARCHIVES, archive), '-C', dir]);

    const window = await open([dir]);
    // A large project opens with its groups collapsed.
    await window.mainLoop.waitFor();
    const group = window.page.getByRole('button', { name: /^Group /, expanded: false }).filter({ hasText: 'subagent' });
    if ((await group.count()) > 0) await group.first().click();
    const card = window.page
      .getByRole('group', { name: /^Subagent / })
      .filter({ hasNotText: 'Does not load' })
      .first();
    await window.drag(card, window.mainLoop.getByText('Fold into a skill'));
    await expect(window.steps).toHaveText([/Baseline/, /Fold /]);
    await expect(window.region('Files')).toContainText('SKILL.md');

    const out = join(scratch, 'out');
    await window.exportAs('Skills', out);
    expect(readdirSync(out, { recursive: true }).join('\n')).toContain('SKILL.md');
  });
}
