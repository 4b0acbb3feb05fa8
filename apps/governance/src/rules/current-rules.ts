import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import { ACCESS_CHANGED, type NewPolicyRule } from '@playbus/contracts';
import { LoadCache } from '@playbus/service';
import { DataSource } from 'typeorm';
import { RuleRow } from './rule.table';

/** Each workspace's rules, kept in memory as its users' roles are, and forgotten with them. */
@Injectable()
export class CurrentRules {
  private readonly rules = new LoadCache<NewPolicyRule[]>({
    max: 10_000,
    ttl: 5000,
  });

  constructor(
    private readonly database: DataSource,
    bus: Bus,
  ) {
    bus.onNotice(ACCESS_CHANGED, () => this.forget());
  }

  of(workspaceId: string): Promise<NewPolicyRule[]> {
    return this.rules.get(workspaceId, () =>
      this.database.manager.findBy(RuleRow, { workspaceId }),
    );
  }

  forget(): void {
    this.rules.clear();
  }
}
