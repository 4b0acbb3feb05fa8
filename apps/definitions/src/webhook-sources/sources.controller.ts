import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type Action,
  type ById,
  createWebhookSource,
  findWebhookSource,
  listWebhookSources,
  type NewWebhookSource,
  type Page,
  type PageRequest,
  readSealedSource,
  Refusal,
  revokeWebhookSource,
  rotateWebhookSource,
  type SealedSource,
  type SourceRotation,
  type WebhookSource,
} from '@playbus/contracts';
import { create, revoke, rotate } from './source';
import { WebhookSources } from './webhook-sources';

@Controller()
export class SourcesController {
  constructor(private readonly sources: WebhookSources) {}

  @Answers(listWebhookSources)
  list(request: PageRequest): Promise<Page<WebhookSource> | Refusal> {
    return this.sources.list(request);
  }

  @Answers(findWebhookSource)
  find(request: ById): Promise<WebhookSource | Refusal> {
    return this.sources.find(request);
  }

  @Answers(readSealedSource)
  sealed({ id }: { id: string }): Promise<SealedSource | Refusal> {
    return this.sources.sealed(id);
  }

  @Answers(createWebhookSource)
  create(action: Action<NewWebhookSource>): Promise<WebhookSource | Refusal> {
    const { args } = action;
    return this.sources.change(action, args.name, (standing) => create(standing, args));
  }

  @Answers(rotateWebhookSource)
  async rotate(action: Action<SourceRotation>): Promise<WebhookSource | Refusal> {
    const { workspaceId, args } = action;
    const source = await this.sources.find({ workspaceId, id: args.id });
    if (source instanceof Refusal) return source;
    return this.sources.change(action, source.name, (standing) =>
      rotate(standing, source.id, args.overlapSeconds),
    );
  }

  @Answers(revokeWebhookSource)
  async revoke(action: Action<{ id: string }>): Promise<WebhookSource | Refusal> {
    const source = await this.sources.find({ workspaceId: action.workspaceId, id: action.args.id });
    if (source instanceof Refusal) return source;
    return this.sources.change({ ...action, args: {} }, source.name, (standing) =>
      revoke(standing, source.id),
    );
  }
}
