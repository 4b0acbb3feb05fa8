import { type NewEvent, type Role, type User, USER_CHANGED } from '@playbus/contracts';
import { type Change, insertRow, type ProjectedEvent, updateRow } from '@playbus/event-store';
import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('users')
export class UserRow {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspaceId!: string;
  @Column('text') handle!: string;
  @Column('text', { nullable: true }) email!: string | null;
  @Column('text') role!: Role;
  @Column('text') timezone!: string;
  @Column('boolean') disabled!: boolean;
  @Column('integer') version!: number;
  @Column('timestamptz') createdAt!: Date;
}

const CREATED = 'playbus.user.created';

export function userCreated(user: User): NewEvent<User> {
  return { stream: `user:${user.id}`, version: 1, type: CREATED, detail: user };
}

export function userChanged(user: User, version: number): NewEvent<User> {
  return {
    stream: `user:${user.id}`,
    version,
    type: USER_CHANGED,
    detail: user,
    deliverTo: ['triggering'],
  };
}

export function projectUsers({ type, version, detail }: ProjectedEvent): Change[] {
  if (type !== CREATED && type !== USER_CHANGED) return [];
  // The events of earlier versions do not say whether the user is disabled.
  const row = { disabled: false, ...(detail as Omit<User, 'disabled'>), version };
  return [type === CREATED ? insertRow(UserRow, row) : updateRow(UserRow, row)];
}

export function toUser(row: UserRow): User {
  const { id, workspaceId, handle, email, role, timezone, disabled } = row;
  const createdAt = row.createdAt.toISOString();
  return { id, workspaceId, handle, email, role, timezone, disabled, createdAt };
}
