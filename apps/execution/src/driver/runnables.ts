import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import { readVersion, type Refusal, type Target } from '@playbus/contracts';
import { loadRunnable, type Runnable } from '@playbus/flow';
import { Settings } from '@playbus/service';
import { LRUCache } from 'lru-cache';

/** Compiles each version of a definition once. */
@Injectable()
export class Runnables {
  private readonly compiled = new LRUCache<string, Promise<Runnable | Refusal>>({ max: 2000 });

  constructor(
    private readonly bus: Bus,
    private readonly settings: Settings,
  ) {}

  /** Refused for a version with errors, which only a draft can be. */
  load(workspaceId: string, { kind, id, version }: Target): Promise<Runnable | Refusal> {
    const name = `${id} ${version}`;
    let runnable = this.compiled.get(name);
    if (!runnable) {
      runnable = this.bus
        .expect(readVersion, { workspaceId, id, version })
        .then(({ document }) => loadRunnable(kind, document, this.settings.limits));
      runnable.catch(() => this.compiled.delete(name));
      this.compiled.set(name, runnable);
    }
    return runnable;
  }
}
