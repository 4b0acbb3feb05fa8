import { setTimeout as sleep } from 'node:timers/promises';
import { launch, type Launched } from '@playbus/local-servers';

/** A process that is started again whenever it ends, as an orchestrator would do. */
export class Supervised {
  /** How often it ended by itself after a good start. A start may fail while a server is away. */
  crashes = 0;
  /** The first group of `readyLine`, from its latest start. */
  announced = '';
  private current?: Launched;
  private isReady = false;
  private wanted = false;
  private keeping?: Promise<void>;

  constructor(
    private readonly command: Parameters<typeof launch>[0],
    private readonly readyLine: RegExp,
  ) {}

  get ready(): boolean {
    return this.isReady;
  }

  start(): void {
    this.wanted = true;
    this.keeping ??= this.keepRunning();
  }

  signal(name: NodeJS.Signals): void {
    if (this.current?.isRunning()) process.kill(this.current.pid, name);
  }

  /** It stays down until the next `start`. */
  async end(signal: NodeJS.Signals = 'SIGKILL'): Promise<void> {
    this.wanted = false;
    this.signal(signal);
    await this.keeping;
  }

  private async keepRunning(): Promise<void> {
    while (this.wanted) {
      const child = (this.current = await launch(this.command));
      if (!this.wanted) this.signal('SIGKILL');
      while (child.isRunning() && !this.isReady) {
        await sleep(50);
        const found = this.readyLine.exec(child.output());
        if (found) [this.isReady, this.announced] = [true, found[1] ?? ''];
      }
      await child.exited;
      if (this.wanted && this.isReady) this.crashes++;
      this.isReady = false;
      if (this.wanted) await sleep(500);
    }
    this.keeping = undefined;
  }
}
