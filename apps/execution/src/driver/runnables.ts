import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import {
  type JsonObject,
  readVersions,
  Refusal,
  type Target,
  type VersionRef,
} from '@playbus/contracts';
import { Batcher } from '@playbus/event-store';
import { loadRunnable, type Runnable } from '@playbus/flow';
import { LoadCache, Settings } from '@playbus/service';

type Loaded = (Runnable & { executor?: string }) | Refusal;

/** Compiles each version of a definition once. */
@Injectable()
export class Runnables {
  private readonly compiled = new LoadCache<Loaded>({ max: 2000 });
  /** Thousands of schedules can fall due at once, each with a definition of its own. */
  private readonly documents = Batcher.mapping<VersionRef, JsonObject | null>(
    (versions) => this.bus.expect(readVersions, { versions }),
    { capacity: 100, weigh: () => 1 },
  );

  constructor(
    private readonly bus: Bus,
    private readonly settings: Settings,
  ) {}

  /** Refused for a version with errors, which only a draft can be. */
  load(
    workspaceId: string,
    { kind, id, version }: Pick<Target, 'kind' | 'id' | 'version'>,
  ): Promise<Loaded> {
    return this.compiled.get(`${id} ${version}`, async () => {
      const document = await this.documents.add({ workspaceId, id, version });
      if (!document) throw new Error(`The ${kind} ${id} has no version ${version}.`);
      const runnable = loadRunnable(kind, document, this.settings.limits);
      if (runnable instanceof Refusal) return runnable;
      return { ...runnable, executor: document.executor as string | undefined };
    });
  }
}
