import type { Locator, Page } from 'playwright-core';

/** The console's editor, as a person uses it. */
export class EditorPage {
  constructor(readonly page: Page) {}

  get panel(): Locator {
    return this.page.getByRole('region', { name: 'Panel', exact: true });
  }

  get id(): string {
    return new URL(this.page.url()).pathname.split('/').at(-1) as string;
  }

  step(id: string): Locator {
    return this.page.locator(`[data-step="${id}"]`);
  }

  button(name: string, within: Page | Locator = this.page): Locator {
    return within.getByRole('button', { name, exact: true });
  }

  /** From the list of playbooks or automations. */
  async create(name: string): Promise<void> {
    await this.page.getByRole('button', { name: /^New / }).click();
    await this.page.getByRole('dialog').getByLabel('Name').fill(name);
    await this.button('Create').click();
    await this.page.getByRole('tab', { name: 'Sequence' }).waitFor();
  }

  async show(view: 'Sequence' | 'Graph' | 'YAML'): Promise<void> {
    await this.page.getByRole('tab', { name: view }).click();
  }

  async open(panel: string): Promise<void> {
    const rail = this.page.getByRole('group', { name: 'Panels' });
    await rail.getByRole('button', { name: panel }).click();
  }

  /** `where` ends the name of a + button: "at the end", "to Then of if", "after say". */
  async add(kind: string, where: string): Promise<void> {
    await this.button(`Add a step ${where}`).click();
    const search = this.page.getByRole('dialog').getByLabel('Search steps');
    await search.fill(kind);
    await search.press('Enter');
    await search.waitFor({ state: 'detached' });
  }

  async drag(from: Locator, to: Locator): Promise<void> {
    await from.hover();
    await this.page.mouse.down();
    const { x = 0, y = 0, width = 0, height = 0 } = (await to.boundingBox()) ?? {};
    await this.page.mouse.move(x + width / 2, y + height / 2, { steps: 6 });
    await this.page.mouse.up();
    // dnd-kit swallows clicks until a timer of 50 ms, which fires before this one.
    await this.page.evaluate('new Promise((resolve) => setTimeout(resolve, 60))');
  }

  /** Drags a kind of step from the palette. */
  async drop(kind: string, where: string): Promise<void> {
    const palette = this.page.getByRole('region', { name: 'Palette' });
    await this.drag(this.button(kind, palette), this.button(`Add a step ${where}`));
  }

  field(label: string): Locator {
    return this.panel.getByLabel(new RegExp(`^${label}( \\*)?$`)).first();
  }

  async fill(label: string, text: string): Promise<void> {
    await this.field(label).fill(text);
  }

  /** Only the lines in view are in the page, so this is for short texts. */
  async yaml(): Promise<string> {
    await this.show('YAML');
    await this.page.getByRole('textbox', { name: 'YAML' }).waitFor();
    return (await this.page.locator('.cm-line').allTextContents()).join('\n');
  }

  async setYaml(text: string): Promise<void> {
    await this.show('YAML');
    await this.page.getByRole('textbox', { name: 'YAML' }).press('ControlOrMeta+a');
    await this.page.keyboard.insertText(text);
  }

  async save(): Promise<void> {
    await this.button('Save').click();
    await this.page.getByText('Unsaved changes').waitFor({ state: 'detached' });
  }

  async activate(): Promise<void> {
    await this.button('Activate').click();
    await this.button('Activate', this.page.getByRole('dialog')).click();
    await this.page.getByText('Active', { exact: true }).waitFor();
  }
}
