import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  compareVersions,
  type Comparison,
  type DefinitionReference,
  getVersion,
  type JsonObject,
  listVersions,
  type Page,
  type PageRequest,
  readVersions,
  Refusal,
  type VersionContent,
  type VersionRef,
  type VersionSummary,
} from '@playbus/contracts';
import { differences } from '@playbus/flow';
import { DefinitionStore } from '../store/definition-store';
import { VersionStore } from '../store/version-store';

@Controller()
export class VersionsController {
  constructor(
    private readonly store: DefinitionStore,
    private readonly versions: VersionStore,
  ) {}

  @Answers(readVersions)
  read({ versions }: { versions: VersionRef[] }): Promise<(JsonObject | null)[]> {
    return this.versions.documents(versions);
  }

  @Answers(listVersions)
  async list(request: DefinitionReference & PageRequest): Promise<Page<VersionSummary> | Refusal> {
    const stored = await this.store.get(request);
    return stored instanceof Refusal ? stored : this.versions.page(stored, request);
  }

  @Answers(getVersion)
  async get(request: DefinitionReference & { version: number }): Promise<VersionContent | Refusal> {
    const stored = await this.store.get(request);
    return stored instanceof Refusal ? stored : this.versions.get(stored, request.version);
  }

  @Answers(compareVersions)
  async compare(
    request: DefinitionReference & { from?: number; to?: number },
  ): Promise<Comparison | Refusal> {
    const stored = await this.store.get(request);
    if (stored instanceof Refusal) return stored;
    const { to = stored.version, from = Math.max(1, to - 1) } = request;
    const [before, after] = await Promise.all([
      this.versions.get(stored, from),
      this.versions.get(stored, to),
    ]);
    if (after instanceof Refusal) return after;
    if (before instanceof Refusal) return before;
    return { from, to, changes: differences(before.document, after.document) };
  }
}
