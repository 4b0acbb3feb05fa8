import type {
  Definition,
  JsonObject,
  Page,
  VersionContent,
  VersionSummary,
} from '@playbus/contracts';
import type { Paging } from '../paging';
import { route, type Transport } from '../transport';

export type DocumentPlural = 'agents' | 'capabilities' | 'constants' | 'guidelines' | 'templates';

/** A change is refused if someone has saved since this version. */
type Seen = Pick<Definition, 'id' | 'version'>;

/** One of the kinds of definition that have no flow. */
export class DocumentRoutes {
  constructor(
    private readonly api: Transport,
    private readonly plural: DocumentPlural,
  ) {}

  list(paging?: Paging): Promise<Page<Definition>> {
    return this.api.page(`/${this.plural}`, this.plural, paging);
  }

  get(reference: string): Promise<Definition> {
    return this.api.request('GET', route`/${this.plural}/${reference}`);
  }

  create(fields: JsonObject): Promise<Definition> {
    return this.api.post(`/${this.plural}`, fields);
  }

  /** Each of `fields` replaces the stored one, and null removes it. */
  update({ id, version }: Seen, fields: JsonObject): Promise<Definition> {
    const body = { ...fields, version };
    return this.api.request('PATCH', route`/${this.plural}/${id}`, { body });
  }

  versions(reference: string, paging?: Paging): Promise<Page<VersionSummary>> {
    return this.api.page(route`/${this.plural}/${reference}/versions`, 'versions', paging);
  }

  version(reference: string, version: number): Promise<VersionContent> {
    return this.api.request('GET', route`/${this.plural}/${reference}/versions/${`${version}`}`);
  }

  restore({ id, version }: Seen, earlier: number): Promise<Definition> {
    const path = route`/${this.plural}/${id}/versions/${`${earlier}`}/restore`;
    return this.api.post(path, { version });
  }
}
