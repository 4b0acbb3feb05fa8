import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Loop } from '@playbus/bus';
import { DataSource, LessThanOrEqual } from 'typeorm';
import { Actions } from '../actions/actions';
import { overdue } from './decisions';
import { ProposalRow } from './proposal.table';

/** Expires proposals and releases held sends. Replicas may race: a stream takes one decision. */
@Injectable()
export class DueProposals implements OnApplicationBootstrap, OnModuleDestroy {
  private loop?: Loop;

  constructor(
    private readonly database: DataSource,
    private readonly actions: Actions,
  ) {}

  onApplicationBootstrap(): void {
    this.loop = new Loop('end due proposals', 500, () => this.endDue());
  }

  async onModuleDestroy(): Promise<void> {
    await this.loop?.stop();
  }

  private async endDue(): Promise<void> {
    const due = await this.database.manager.find(ProposalRow, {
      select: { workspaceId: true, id: true },
      where: { status: 'pending', dueAt: LessThanOrEqual(new Date()) },
      order: { dueAt: 'ASC' },
      take: 1000,
    });
    await Promise.all(
      due.map(async ({ workspaceId, id }) =>
        this.actions.change(await this.actions.get(workspaceId, id), overdue),
      ),
    );
  }
}
