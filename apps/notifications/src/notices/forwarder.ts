import {
  Injectable,
  Logger,
  type OnApplicationBootstrap,
  type OnModuleDestroy,
} from '@nestjs/common';
import { Bus } from '@playbus/bus';
import { findUser, Refusal } from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import { Settings } from '@playbus/service';
import { DataSource, In } from 'typeorm';
import { nextAttemptAt } from '../attempts/backoff';
import { Lanes } from '../attempts/lanes';
import { mail } from '../sending/email';
import { findSlackUser, postToSlack } from '../sending/slack';
import { digest, type Item, slackText } from './digest';
import { forwardEnded, ForwardRow } from './forward';
import { type Addressee, addresseesDue, claimDigest } from './forward-queue';

/** Asks for no out-of-office reply (RFC 3834). */
const HEADERS = { 'Auto-Submitted': 'auto-generated' };

const FIND_USER_MS = 2000;

/** Sends notices on by email and Slack. Those that come together share one message. */
@Injectable()
export class Forwarder implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly logger = new Logger('notices');
  private lanes?: Lanes<Addressee>;

  constructor(
    private readonly log: EventLog,
    private readonly database: DataSource,
    private readonly bus: Bus,
    private readonly settings: Settings,
  ) {}

  onApplicationBootstrap(): void {
    if (this.settings.sending.noticeChannels.length === 0) return;
    this.lanes = new Lanes('forward notices', {
      due: (): Promise<Addressee[]> => addresseesDue(this.database),
      advance: (addressee): Promise<boolean> => this.forward(addressee),
    });
  }

  async onModuleDestroy(): Promise<void> {
    await this.lanes?.stop();
  }

  private async forward(addressee: Addressee): Promise<boolean> {
    const { workspaceId, userId, channel } = addressee;
    const claimed = await claimDigest(this.database, addressee);
    const [first] = claimed;
    if (!first) return false;
    const ids = claimed.map(({ id }) => id);
    const outcome = await this.send(addressee, first.digestId, claimed);
    const failure = outcome instanceof Refusal ? outcome : undefined;
    const dueAt =
      failure?.kind === 'transient' && nextAttemptAt(first.attempts, failure.retryAfterMs);
    if (failure) {
      const next = dueAt ? 'will be tried again' : 'stays in the inbox only';
      this.logger.warn(`A notice to the user ${userId} by ${channel} ${next}. ${failure.message}`);
    }
    if (dueAt) {
      await this.database.manager.update(ForwardRow, { id: In(ids) }, { dueAt: new Date(dueAt) });
    } else {
      const events = ids.map((id) => forwardEnded(id, failure?.message));
      await this.log.append({ workspaceId, actor: { kind: 'system' }, events });
    }
    return true;
  }

  private async send(
    { workspaceId, userId, channel }: Addressee,
    key: string,
    items: Item[],
  ): Promise<unknown> {
    const { sending } = this.settings;
    const user = await this.bus
      .ask(findUser, { workspaceId, user: userId }, FIND_USER_MS)
      // Thrown, it would leave the digest to wait for the end of its lease.
      .catch(({ message }: Error) => new Refusal('transient', 'unavailable', message));
    if (user instanceof Refusal) return user;
    // The operator has no address, and someone who has left is told nothing more.
    if (user.email === null || user.disabled) return undefined;
    const message = digest(items, sending.publicUrl);
    if (channel === 'email')
      return mail(sending, key, { to: [user.email], ...message }, { headers: HEADERS });
    const found = await findSlackUser(sending, user.email);
    return found instanceof Refusal
      ? found
      : postToSlack(sending, { channel: found, text: slackText(message) });
  }
}
