import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';

/** Fails on any serious or critical finding in what the page shows now, in light and in dark. */
export async function expectAccessible(page: Page) {
  for (const colorScheme of ['light', 'dark'] as const) {
    // Without motion, no colour is caught halfway through a transition.
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    // Electron cannot open the extra page that axe otherwise works in.
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
    const findings = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map((node) => `${id} at ${node.target.join(' ')}: ${node.failureSummary}`));
    expect.soft(findings, `axe findings in ${colorScheme}`).toEqual([]);
  }
  await page.emulateMedia({ colorScheme: null, reducedMotion: null });
}
