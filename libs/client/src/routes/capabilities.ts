import type {
  CapabilityVerbs,
  CatalogueEntry,
  Definition,
  Json,
  JsonObject,
  Page,
  VerbInfo,
} from '@playbus/contracts';
import type { Paging } from '../paging';
import { route, type Transport } from '../transport';

export class CapabilitiesRoutes {
  constructor(private readonly api: Transport) {}

  list(paging?: Paging): Promise<Page<Definition>> {
    return this.api.page('/capabilities', 'capabilities', paging);
  }

  get(reference: string): Promise<Definition> {
    return this.api.request('GET', route`/capabilities/${reference}`);
  }

  catalogue(): Promise<{ catalogue: CatalogueEntry[] }> {
    return this.api.request('GET', '/capabilities/catalogue');
  }

  /** Takes a definition, or `templateKey` and `params`. It enables nothing. */
  apply(capability: JsonObject): Promise<Definition> {
    return this.api.post('/capabilities/apply', capability);
  }

  verbsOf(reference: string): Promise<CapabilityVerbs> {
    return this.api.request('GET', route`/capabilities/${reference}/verbs`);
  }

  /** It replaces the verb of the same name, and is off until it is enabled. */
  addVerb(reference: string, verb: JsonObject): Promise<Definition> {
    return this.api.post(route`/capabilities/${reference}/verbs`, verb);
  }

  /** Like `verbsOf`, after asking its MCP server, if it has one. */
  import(reference: string): Promise<CapabilityVerbs> {
    return this.api.post(route`/capabilities/${reference}/import`);
  }

  enable(reference: string, verbs?: string[]): Promise<CapabilityVerbs> {
    return this.api.post(route`/capabilities/${reference}/enable`, { verbs });
  }

  disable(reference: string, verbs?: string[]): Promise<CapabilityVerbs> {
    return this.api.post(route`/capabilities/${reference}/disable`, { verbs });
  }

  verbs(
    query?: Paging & { q?: string; capability?: string; enabled?: boolean },
  ): Promise<Page<VerbInfo>> {
    return this.api.page('/verbs', 'verbs', query);
  }

  execute(
    verbId: string,
    parameters?: JsonObject,
  ): Promise<{ status: 'completed'; verbId: string; result: Json }> {
    return this.api.post('/capabilities/execute', { verbId, parameters });
  }

  agents(paging?: Paging): Promise<Page<Definition>> {
    return this.api.page('/agents', 'agents', paging);
  }

  guidelines(paging?: Paging): Promise<Page<Definition>> {
    return this.api.page('/guidelines', 'guidelines', paging);
  }
}
