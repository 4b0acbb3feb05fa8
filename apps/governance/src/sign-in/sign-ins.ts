import { createHmac } from 'node:crypto';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Loop } from '@playbus/bus';
import { Settings } from '@playbus/service';
import { DataSource } from 'typeorm';
import { UserRow } from '../users/user.table';
import { Workspaces } from '../workspaces/workspaces';

const SWEEP_MS = 10 * 60_000;

/** What the ways of signing in share. */
@Injectable()
export class SignIns implements OnModuleInit, OnModuleDestroy {
  /** Kept with the operator's links and sign-ins, which so end when the admin key is replaced. */
  readonly operatorMark?: string;
  private sweeps?: Loop;

  constructor(
    { adminKey }: Settings,
    private readonly database: DataSource,
    private readonly workspaces: Workspaces,
  ) {
    this.operatorMark = adminKey && createHmac('sha256', adminKey).update('sign-in').digest('hex');
  }

  onModuleInit(): void {
    this.sweeps = new Loop(SignIns.name, SWEEP_MS, async () => {
      for (const table of ['sign_in_links', 'sign_ins', 'sign_in_attempts']) {
        await this.database.query(`DELETE FROM governance.${table} WHERE expires_at < now()`);
      }
    });
  }

  async onModuleDestroy(): Promise<void> {
    await this.sweeps?.stop();
  }

  /** The enabled ones, oldest first: a user whom another workspace adds later never comes before. */
  async usersWith(email: string, workspace?: string): Promise<UserRow[]> {
    const query = this.database
      .createQueryBuilder(UserRow, 'person')
      .where('lower(email) = lower(:email) AND NOT disabled', { email })
      .orderBy('person.createdAt');
    if (!workspace) return query.getMany();
    const found = await this.workspaces.find(workspace);
    return found ? query.andWhere({ workspaceId: found.id }).getMany() : [];
  }
}
