import type { PolicyRule, RuleTier } from '@playbus/contracts';
import {
  type Change,
  deleteRow,
  insertRow,
  type ProjectedEvent,
  updateRow,
} from '@playbus/event-store';
import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('rules')
export class RuleRow {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspaceId!: string;
  @Column('text') verb!: string;
  @Column('text') tier!: RuleTier;
  @Column('uuid', { nullable: true }) definitionId!: string | null;
  @Column('boolean') forAgents!: boolean;
  @Column('double precision', { nullable: true }) undoWindowMs!: number | null;
  @Column('uuid') createdBy!: string;
  @Column('timestamptz') createdAt!: Date;
}

export const RULE_ADDED = 'playbus.rule.added';
export const RULE_REPLACED = 'playbus.rule.replaced';
export const RULE_REMOVED = 'playbus.rule.removed';

export function projectRules({ type, detail }: ProjectedEvent): Change[] {
  const rule = detail as PolicyRule;
  if (type === RULE_ADDED) return [insertRow(RuleRow, rule)];
  if (type === RULE_REPLACED) return [updateRow(RuleRow, rule)];
  return type === RULE_REMOVED ? [deleteRow(RuleRow, { id: rule.id })] : [];
}

export function toRule({ createdAt, ...rest }: RuleRow): PolicyRule {
  return { ...rest, createdAt: createdAt.toISOString() };
}
