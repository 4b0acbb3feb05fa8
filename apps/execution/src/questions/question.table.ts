import { parseJson, type WaitingQuestion } from '@playbus/contracts';
import { Column, Entity, PrimaryColumn } from 'typeorm';

/** A question, for as long as it is open. */
@Entity('questions')
export class QuestionRow {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspaceId!: string;
  @Column('uuid') runId!: string;
  @Column('uuid') userId!: string;
  @Column('timestamptz') createdAt!: Date;
  /** Names what began the run's chain. For a start by hand, that is the first run's id. */
  @Column('text') rootId!: string;
  /** A `WaitingQuestion`, as JSON. */
  @Column('text') question!: string;
  @Column('text') problem!: string | null;
}

export function toWaitingQuestion({ question, problem }: QuestionRow): WaitingQuestion {
  return { ...(parseJson(question) as unknown as WaitingQuestion), problem: problem ?? undefined };
}
