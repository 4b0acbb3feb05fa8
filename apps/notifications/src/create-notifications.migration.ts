import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateNotifications1798880000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE notifications.notifications (
        id uuid NOT NULL,
        workspace_id uuid NOT NULL,
        created_at timestamptz NOT NULL,
        read_at timestamptz,
        bytes integer NOT NULL,
        user_id text COLLATE "C" NOT NULL,
        run_id text,
        entity_id text,
        link text,
        title text NOT NULL,
        body text NOT NULL,
        PRIMARY KEY (id, workspace_id)
      );
      CREATE INDEX notifications_by_user
        ON notifications.notifications (workspace_id, user_id, created_at, id);

      CREATE TABLE notifications.channel_messages (
        id uuid NOT NULL,
        workspace_id uuid NOT NULL,
        created_at timestamptz NOT NULL,
        bytes integer NOT NULL,
        channel_id text COLLATE "C" NOT NULL,
        user_id text,
        run_id text,
        content text NOT NULL,
        metadata json NOT NULL,
        PRIMARY KEY (id, workspace_id)
      );
      CREATE INDEX channel_messages_by_channel
        ON notifications.channel_messages (workspace_id, channel_id, created_at, id);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE notifications.notifications, notifications.channel_messages');
  }
}
