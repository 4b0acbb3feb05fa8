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

      CREATE TABLE notifications.forwards (
        id uuid PRIMARY KEY,
        workspace_id uuid NOT NULL,
        notification_id uuid NOT NULL,
        digest_id uuid,
        due_at timestamptz NOT NULL,
        attempts integer NOT NULL,
        user_id text COLLATE "C" NOT NULL,
        channel text NOT NULL
      );
      CREATE INDEX forwards_by_user ON notifications.forwards (workspace_id, user_id, channel);
      CREATE INDEX forwards_due ON notifications.forwards (due_at);

      CREATE TABLE notifications.webhook_secrets (
        id uuid NOT NULL,
        workspace_id uuid NOT NULL,
        sealed text NOT NULL,
        PRIMARY KEY (id, workspace_id)
      );

      CREATE TABLE notifications.webhook_deliveries (
        id uuid PRIMARY KEY,
        workspace_id uuid NOT NULL,
        subscription_id uuid NOT NULL,
        created_at timestamptz NOT NULL,
        due_at timestamptz,
        version integer NOT NULL,
        status text NOT NULL,
        event json NOT NULL,
        attempts json NOT NULL
      );
      CREATE INDEX webhook_deliveries_by_subscription
        ON notifications.webhook_deliveries (subscription_id, created_at, id);
      CREATE INDEX webhook_deliveries_due
        ON notifications.webhook_deliveries (subscription_id, due_at) WHERE due_at IS NOT NULL;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE notifications.notifications, notifications.channel_messages, notifications.forwards,
        notifications.webhook_secrets, notifications.webhook_deliveries
    `);
  }
}
