import { dirname, join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { findChromium } from './chromium';
import { builtBin, CHECKOUT, runOrThrow } from './command';
import { oncePerRun } from './once-per-run';
import { type Playbus, startPlaybus } from './playbus';

/** Without these, Chromium calls its maker's servers at every start. */
const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** Chromium logs each refusal by the API, which a page is meant to handle. */
const REFUSED = /^Failed to load resource: the server responded with a status of 4/;

export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

/** Puts the console beside this run's bin. */
async function buildConsole(): Promise<void> {
  const target = join(dirname(await builtBin()), 'console');
  const script = join(CHECKOUT, 'tools', 'build-console.mjs');
  await oncePerRun('console-build', () => runOrThrow(process.execPath, [script, target]));
}

interface Visit extends BrowserContextOptions {
  /** A handle, or null for nobody. Defaults to the operator. */
  user?: string | null;
  workspace?: string;
}

/** Real Chromium. Call `closePages` after each test. */
export class ConsoleBrowser {
  private readonly faults: string[] = [];

  constructor(private readonly browser: Browser) {}

  /** A page with cookies of its own, signed in and at `path`. */
  async open(playbus: Playbus, path = '/', visit: Visit = {}): Promise<Page> {
    const { user = 'operator', workspace, ...options } = visit;
    const context = await this.browser.newContext({
      baseURL: playbus.url,
      viewport: { width: 1360, height: 860 },
      reducedMotion: 'reduce',
      ...options,
    });
    // As in `eventually`, the limit is there only to end a hang.
    context.setDefaultTimeout(60_000);
    context.on('weberror', (thrown) => this.faults.push(String(thrown.error().stack)));
    context.on('console', (message) => {
      const isRefusal = REFUSED.test(message.text()) && message.location().url.includes('/api/');
      if (message.type() === 'error' && !isRefusal) this.faults.push(message.text());
    });
    // A refused `eval` that its caller catches is reported in no other way.
    await context.addInitScript(`addEventListener('securitypolicyviolation', (event) =>
      console.error('CSP violation:', event.violatedDirective, event.blockedURI, event.sourceFile))`);
    if (user !== null) {
      const { body, text } = await playbus.api.post(`/users/${user}/sign-in-link`, {
        workspaceId: workspace,
      });
      if (!body.url) throw new Error(text);
      await context.request.post('/api/hub/sign-in/link', {
        headers: { 'x-playbus-console': '1' },
        data: { token: new URL(body.url).hash.slice(1) },
        failOnStatusCode: true,
      });
    }
    const page = await context.newPage();
    await page.goto(path);
    return page;
  }

  /** Throws if a page has logged an error, thrown one, or broken the content security policy. */
  async closePages(): Promise<void> {
    await Promise.all(this.browser.contexts().map((context) => context.close()));
    const faults = this.faults.splice(0);
    if (faults.length > 0) throw new Error(`The browser reported:\n${faults.join('\n')}`);
  }

  stop(): Promise<void> {
    return this.browser.close();
  }
}

async function startBrowser(): Promise<ConsoleBrowser> {
  const [program] = await Promise.all([findChromium(), buildConsole()]);
  return new ConsoleBrowser(await chromium.launch({ ...program, args: FLAGS }));
}

/** Stops each in turn. One that is undefined never started. */
export async function stopAll(...running: ({ stop(): unknown } | undefined)[]): Promise<void> {
  for (const one of running) await one?.stop();
}

/** Starts both at once. If one fails, the other is stopped, since it would keep Jest alive. */
export async function startConsole(
  options?: Parameters<typeof startPlaybus>[0],
): Promise<[Playbus, ConsoleBrowser]> {
  const starting = [startPlaybus(options), startBrowser()] as const;
  try {
    return await Promise.all(starting);
  } catch (error) {
    await Promise.allSettled(starting.map(async (one) => (await one).stop()));
    throw error;
  }
}

/** What axe finds serious or critical on the page as it stands, one line for each element. */
export async function accessibilityFaults(page: Page): Promise<string[]> {
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}
