import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import {
  readSealedSource,
  Refusal,
  type SealedSource,
  SOURCES_CHANGED,
  sourceSecretPurpose,
} from '@playbus/contracts';
import { isUuid } from '@playbus/event-store';
import { LoadCache } from '@playbus/service';
import { Vault } from '@playbus/vault';
import type { SigningSecret } from './verify';

/** Definitions announces each change of a source. Should that be missed, this is how long it takes. */
const TRUST_MS = 60_000;

export type OpenSource = Omit<SealedSource, 'secrets'> & { secrets: SigningSecret[] };

/** The sources that this gateway has lately had deliveries for, with their secrets. */
@Injectable()
export class KnownSources {
  private readonly known = new LoadCache<OpenSource | undefined>({
    max: 10_000,
    ttl: TRUST_MS,
    keeps: (found): boolean => found !== undefined,
  });

  constructor(
    private readonly bus: Bus,
    private readonly vault: Vault,
  ) {
    bus.onNotice(SOURCES_CHANGED, () => this.known.clear());
  }

  async find(id: string): Promise<OpenSource | undefined> {
    return isUuid(id) ? this.known.get(id, () => this.load(id)) : undefined;
  }

  private async load(id: string): Promise<OpenSource | undefined> {
    const source = await this.bus.ask(readSealedSource, { id });
    if (source instanceof Refusal) return undefined;
    const purpose = sourceSecretPurpose(source.name);
    const secrets = source.secrets.map(({ sealed, expiresAt }) => ({
      secret: this.vault.open(source.workspaceId, purpose, sealed),
      expiresAt,
    }));
    return { ...source, secrets };
  }
}
