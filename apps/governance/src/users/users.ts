import { Injectable } from '@nestjs/common';
import { DataSource, type SelectQueryBuilder } from 'typeorm';
import { findNamed } from './find-named';
import { UserRow } from './user.table';

@Injectable()
export class Users {
  constructor(private readonly database: DataSource) {}

  of(workspaceId: string): SelectQueryBuilder<UserRow> {
    return this.database.createQueryBuilder(UserRow, 'person').where({ workspaceId });
  }

  /** By id, handle or email, in any letter case. No handle looks like an id or an address. */
  find(workspaceId: string, reference: string): Promise<UserRow | null> {
    const name = reference.includes('@') ? 'email' : 'handle';
    return findNamed(() => this.of(workspaceId), name, reference);
  }
}
