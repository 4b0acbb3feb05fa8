import { Injectable } from '@nestjs/common';
import { type ImportedTool, Refusal } from '@playbus/contracts';
import { DataSource } from 'typeorm';
import { refuseChange } from '../editing/rules';
import { DefinitionStore } from '../store/definition-store';
import type { Stored } from '../store/stored';
import { CapabilityStateRow } from './capability-state.table';
import type { Installed } from './installed';

function joined({ id, name, document }: Stored, row?: CapabilityStateRow | null): Installed {
  const { revision = 0, tools = [], enabled = [] } = row ?? {};
  return { id, name, document, revision, tools: tools as ImportedTool[], enabled };
}

@Injectable()
export class CapabilityStore {
  constructor(
    private readonly definitions: DefinitionStore,
    private readonly database: DataSource,
  ) {}

  /** Oldest first, without the archived. */
  async all(workspaceId: string): Promise<Installed[]> {
    const [stored, rows] = await Promise.all([
      this.definitions.all(workspaceId, 'capability'),
      this.database.manager.findBy(CapabilityStateRow, { workspaceId }),
    ]);
    const states = new Map(rows.map((row) => [row.id, row]));
    return stored.map((one) => joined(one, states.get(one.id)));
  }

  async get(workspaceId: string, reference: string): Promise<Installed | Refusal> {
    const stored = await this.definitions.get({ workspaceId, kind: 'capability', reference });
    if (stored instanceof Refusal) return stored;
    const row = await this.database.manager.findOneBy(CapabilityStateRow, { id: stored.id });
    return refuseChange(stored) ?? joined(stored, row);
  }
}
