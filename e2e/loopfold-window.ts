import { expect, type ElectronApplication, type Locator, type Page } from '@playwright/test';

const CHECK_TIMEOUT_MS = 90_000;

/** The window, in the words that a user would use. */
export class LoopfoldWindow {
  constructor(
    readonly app: ElectronApplication,
    readonly page: Page,
  ) {}

  get dialog() {
    return this.page.getByRole('dialog');
  }
  get alert() {
    return this.page.getByRole('alert');
  }
  get mainLoop() {
    return this.node('Main loop');
  }
  get inspector() {
    return this.page.getByRole('complementary', { name: 'Inspector' });
  }
  get steps() {
    return this.page.getByRole('list', { name: 'Steps' }).getByRole('listitem');
  }

  /** Such as "Subagent returns" or "Skill returns". */
  node(label: string) {
    return this.page.getByRole('group', { name: label, exact: true });
  }
  region(name: string) {
    return this.page.getByRole('region', { name, exact: true });
  }
  button(name: string | RegExp, within: Locator | Page = this.page) {
    return within.getByRole('button', { name, exact: true });
  }

  async goTo(screen: string) {
    await this.button(screen, this.page.getByRole('navigation', { name: 'Screens' })).click();
  }

  async choose(menu: string | RegExp, item: string) {
    await this.button(menu).click();
    await this.page.getByRole('menuitem', { name: item }).click();
  }

  /** Presses a dialog's button, and waits for the dialog to close. */
  async confirm(name: string | RegExp) {
    await this.button(name, this.dialog).click();
    await expect(this.dialog).toBeHidden();
  }

  /** Picks a card up with the mouse and holds it over the target. */
  async hold(card: Locator, target: Locator, position?: { x: number; y: number }) {
    await card.hover();
    await this.page.mouse.down();
    const box = (await target.boundingBox())!;
    const { x, y } = position ?? { x: box.width / 2, y: box.height / 2 };
    await this.page.mouse.move(box.x + x, box.y + y, { steps: 8 });
  }

  async drag(card: Locator, target: Locator, position?: { x: number; y: number }) {
    await this.hold(card, target, position);
    await this.page.mouse.up();
  }

  /** Where a card lies on the canvas, whatever the pan and zoom. */
  placeOf(label: string) {
    return this.node(label).evaluate((card) => card.style.transform);
  }

  async chooseFromContextMenu(target: Locator, item: string) {
    await target.click({ button: 'right' });
    await this.page.getByRole('menuitem', { name: item }).click();
  }

  async fold(name: string) {
    await this.drag(this.node(`Subagent ${name}`), this.mainLoop.getByText('Fold into a skill'));
    await expect(this.steps.last()).toContainText(`Fold ${name}`);
  }

  /** Opens a card in the inspector and presses one of its buttons. */
  async act(label: string, action: string) {
    await this.node(label).click();
    await this.button(action, this.inspector).click();
  }

  /** Says yes to the open run dialog: to trust where it is asked for, then to the cost. */
  async acceptRun() {
    const trust = this.button('Trust and continue');
    const start = this.button(/^Start (check|runs)$/);
    await expect(trust.or(start)).toBeVisible();
    if (await trust.isVisible()) await trust.click();
    await start.click();
  }

  async run() {
    await this.button(/^(Check change|Run evals)/).click();
    await this.acceptRun();
  }

  async expectVerdict(verdict: 'Holds' | 'Worse') {
    await expect(this.steps.last()).toContainText(verdict, { timeout: CHECK_TIMEOUT_MS });
    await expect(this.button('Cancel run')).toBeHidden({ timeout: CHECK_TIMEOUT_MS });
  }

  async exportAs(format: string, target: string) {
    await this.goTo('Export');
    await this.page.getByRole('radio', { name: new RegExp(`^${format}`) }).check();
    await this.page.getByLabel(/^Target/).fill(target);
    await this.button('Export', this.page.getByRole('form', { name: 'Export' })).click();
    await expect(this.region('Export result')).toContainText(target);
  }

  /** No test can reach a native picker, so this one gives its answer. */
  async answerPicker(path: string) {
    await this.app.evaluate(({ dialog }, chosen) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [chosen] });
    }, path);
  }
}
