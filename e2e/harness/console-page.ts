import type { Locator, Page } from 'playwright-core';

export const MARKUP = '<img src=x onerror=alert(1)>';

export function button(within: Page | Locator, name: string): Locator {
  return within.getByRole('button', { name, exact: true });
}

export function row(page: Page, text: string): Locator {
  return page.getByRole('row').filter({ hasText: text });
}

export function heading(page: Page, name: string): Promise<void> {
  return page.getByRole('heading', { name, level: 1, exact: true }).waitFor();
}

/** Presses a button of the open dialog. */
export function answer(page: Page, name: string): Promise<void> {
  return button(page.getByRole('dialog'), name).click();
}

/** A field of the open dialog, whose label may end in the mark of a required one. */
export function field(page: Page, label: string): Locator {
  return page.getByRole('dialog').getByLabel(new RegExp(`^${label}( \\*)?$`));
}

export async function choose(page: Page, label: string, option: string): Promise<void> {
  await field(page, label).click();
  await page.getByRole('option', { name: option }).click();
}

export async function actOn(page: Page, name: string, task: string): Promise<void> {
  await button(page, `Actions for ${name}`).click();
  await page.getByRole('menuitem', { name: task }).click();
}
