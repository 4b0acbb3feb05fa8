import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import { ACCESS_CHANGED, type NewPolicyRule } from '@playbus/contracts';
import { LRUCache } from 'lru-cache';
import { DataSource } from 'typeorm';
import { RuleRow } from './rule.row';

/** Each workspace's rules, kept in memory as its users' roles are, and forgotten with them. */
@Injectable()
export class CurrentRules {
  private readonly rules = new LRUCache<string, Promise<NewPolicyRule[]>>({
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
    let rules = this.rules.get(workspaceId);
    if (!rules) {
      rules = this.database.manager.findBy(RuleRow, { workspaceId });
      this.rules.set(workspaceId, rules);
      rules.catch(() => this.rules.delete(workspaceId));
    }
    return rules;
  }

  forget(): void {
    this.rules.clear();
  }
}
