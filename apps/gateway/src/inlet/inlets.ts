import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, Logger, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Bus, Loop } from '@playbus/bus';
import { Turns, workspaceIds } from '@playbus/event-store';
import { Settings } from '@playbus/service';
import { type ConsumerMessages, ErrorCode, Events, type JsMsg, type NatsError } from 'nats';
import { DataSource } from 'typeorm';
import { Backlog } from '../edge/backlog';
import { joinInlet } from './inlet-stream';
import { Intake } from './intake';

const WORKSPACE_ADDED = 'workspace-added';
/** Finds the workspace whose notice was missed, or whose gateway died before it made the inlet. */
const SWEEP_MS = 30_000;
const JOINS_AT_ONCE = 16;
const RELOAD_ATTEMPTS = 10;
const BACKLOG_PAUSE_MS = 500;

/** Keeps an inlet on NATS for every workspace, and drains them all. Replicas share the messages. */
@Injectable()
export class Inlets implements OnModuleInit, OnModuleDestroy {
  private readonly logger = new Logger(Inlets.name);
  private readonly joined = new Map<string, ConsumerMessages>();
  private readonly taking = new Set<Promise<void>>();
  private readonly turns = new Turns();
  private sweepAt = 0;
  private loop?: Loop;
  private closed = false;

  constructor(
    private readonly bus: Bus,
    private readonly database: DataSource,
    private readonly intake: Intake,
    private readonly settings: Settings,
    private readonly backlog: Backlog,
  ) {}

  async onModuleInit(): Promise<void> {
    this.bus.onNotice(WORKSPACE_ADDED, () => (this.sweepAt = 0));
    void this.rejoinOnReconnect();
    // A failure here is met again, and reported, by the loop.
    await this.sweep().catch(() => undefined);
    this.loop = new Loop('keep the inlets', 250, () => this.sweep());
  }

  async onModuleDestroy(): Promise<void> {
    this.closed = true;
    this.leaveAll();
    const patience = sleep(1000, undefined, { ref: false });
    await Promise.race([Promise.all([this.loop?.stop(), ...this.taking]), patience]);
  }

  /** Makes a new workspace's inlet. The workspace exists either way, so a failure is made up later. */
  async open(workspaceId: string): Promise<void> {
    const failure = await this.joinPastReload(workspaceId);
    if (failure)
      this.logger.warn(`The inlet of ${workspaceId} is not open yet: ${failure.message}`);
    this.bus.announce(WORKSPACE_ADDED);
  }

  /** JetStream has no responders for a moment whenever NATS reloads, as it does for a new publisher. */
  private async joinPastReload(workspaceId: string): Promise<NatsError | undefined> {
    for (let attempt = 1; ; attempt++) {
      const failure = await this.join(workspaceId).then(
        () => undefined,
        (error: NatsError) => error,
      );
      if (failure?.code !== ErrorCode.NoResponders || attempt === RELOAD_ATTEMPTS) return failure;
      await sleep(50);
    }
  }

  private async sweep(): Promise<void> {
    if (Date.now() < this.sweepAt) return;
    this.sweepAt = Date.now() + SWEEP_MS;
    try {
      const missing = [...(await workspaceIds(this.database))].filter((id) => !this.joined.has(id));
      const failures: (NatsError | undefined)[] = [];
      while (missing.length > 0) {
        const some = missing.splice(0, JOINS_AT_ONCE);
        failures.push(...(await Promise.all(some.map((id) => this.joinPastReload(id)))));
      }
      const failure = failures.find(Boolean);
      if (failure) throw failure;
    } catch (error) {
      this.sweepAt = 0;
      throw error;
    }
  }

  private join(workspaceId: string): Promise<void> {
    return this.turns.take(workspaceId, async () => {
      if (this.closed || this.joined.has(workspaceId)) return;
      const inlet = { workspaceId, capacity: this.settings.limits.inletMessages };
      const messages = await joinInlet(this.bus.connection, inlet, (message) =>
        this.receive(workspaceId, message),
      );
      this.joined.set(workspaceId, messages);
      const rejoin = (): void => {
        this.joined.delete(workspaceId);
        this.sweepAt = 0;
      };
      messages.closed().then(rejoin, rejoin);
      if (this.closed) messages.stop();
    });
  }

  private receive(workspaceId: string, message: JsMsg): void {
    const taken = this.take(workspaceId, message).finally(() => this.taking.delete(taken));
    this.taking.add(taken);
  }

  /** NATS sends no more while these are unacknowledged, so under a full backlog the rest wait there. */
  private async take(workspaceId: string, message: JsMsg): Promise<void> {
    const inlet = this.joined.get(workspaceId);
    while (this.backlog.check(workspaceId)) {
      // After a rejoin NATS delivers it again.
      if (this.closed || this.joined.get(workspaceId) !== inlet) return;
      message.working();
      await sleep(BACKLOG_PAUSE_MS);
    }
    await this.intake.take(workspaceId, message);
  }

  private leaveAll(): void {
    for (const messages of this.joined.values()) messages.stop();
  }

  /** NATS may have come back without its data. */
  private async rejoinOnReconnect(): Promise<void> {
    for await (const { type } of this.bus.connection.status()) {
      if (type === Events.Reconnect) this.leaveAll();
    }
  }
}
