import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type Action,
  createPublisher,
  notFound,
  type Publisher,
  type Refusal,
  revokePublisher,
} from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import { natsUser, type PublisherChange, publisherEvent } from './publisher.table';

@Controller()
export class PublisherVerbsController {
  constructor(private readonly log: EventLog) {}

  @Answers(createPublisher)
  create(action: Action<{ name?: string; passwordHash: string }>): Promise<Publisher | Refusal> {
    const { key: id, workspaceId, args } = action;
    const { name = null, passwordHash } = args;
    return this.log.perform<Publisher, PublisherChange>(action, {
      contends: `publisher:${id}`,
      decide: async (createdAt) => {
        const publisher = { id, workspaceId, name, user: natsUser(id), createdAt, revokedAt: null };
        return { events: [publisherEvent({ publisher, passwordHash })], result: publisher };
      },
      recall: ({ detail }) => detail.publisher,
    });
  }

  @Answers(revokePublisher)
  revoke(action: Action<{ id: string }>): Promise<Publisher | Refusal> {
    const stream = `publisher:${action.args.id}`;
    return this.log.perform<Publisher, PublisherChange>(action, {
      contends: stream,
      decide: async (revokedAt) => {
        const last = await this.log.last<PublisherChange>(action.workspaceId, stream);
        if (!last) return notFound('publisher', action.args.id);
        if (last.detail.publisher.revokedAt) return { events: [], result: last.detail.publisher };
        const publisher = { ...last.detail.publisher, revokedAt };
        return { events: [publisherEvent({ ...last.detail, publisher })], result: publisher };
      },
      recall: ({ detail }) => detail.publisher,
    });
  }
}
