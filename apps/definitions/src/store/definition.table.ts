import type {
  ActiveTrigger,
  DefinitionKind,
  DefinitionStatus,
  Problem,
  Trigger,
} from '@playbus/contracts';
import { Column, Entity, PrimaryColumn } from 'typeorm';

/** A definition as it is now. `document` is typed loosely because TypeORM cannot recurse into Json. */
@Entity('definitions')
export class DefinitionRow {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspaceId!: string;
  @Column('text') kind!: DefinitionKind;
  @Column('text') name!: string;
  @Column('text') nameKey!: string;
  @Column('text', { nullable: true }) slugKey!: string | null;
  @Column('text') status!: DefinitionStatus;
  @Column('text', { nullable: true }) heldFrom!: DefinitionStatus | null;
  @Column('integer') version!: number;
  @Column('integer') revision!: number;
  @Column('text') ownerId!: string;
  @Column('text', { nullable: true }) agentId!: string | null;
  @Column('text', { nullable: true }) scope!: 'app_wide' | 'personal' | null;
  @Column('json') optedIn!: string[];
  @Column('text') createdBy!: string;
  @Column('json') document!: object;
  @Column('text', { nullable: true }) source!: string | null;
  @Column('json') problems!: Problem[];
  @Column('json') startedBy!: Trigger[];
  @Column('json') eventTriggers!: ActiveTrigger[];
  @Column('timestamptz') createdAt!: Date;
  @Column('timestamptz') updatedAt!: Date;
}

@Entity('versions')
export class VersionRow {
  @PrimaryColumn('uuid') definitionId!: string;
  @PrimaryColumn('integer') version!: number;
  @Column('uuid') workspaceId!: string;
  @Column('json') document!: object;
  @Column('text', { nullable: true }) source!: string | null;
  @Column('text') savedBy!: string;
  @Column('timestamptz') savedAt!: Date;
  @Column('integer', { nullable: true }) restoredFrom!: number | null;
}
