import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type Action,
  type InWorkspace,
  listSecrets,
  type NewEvent,
  notFound,
  type Page,
  type PageRequest,
  readSecrets,
  Refusal,
  removeSecret,
  type SealedSecret,
  type Secret,
  setSecret,
} from '@playbus/contracts';
import { derivedId, EventLog, readPage } from '@playbus/event-store';
import { DataSource } from 'typeorm';
import { SecretValues } from './secret-values';
import {
  SECRET_CREATED,
  SECRET_DELETED,
  SECRET_UPDATED,
  type SecretDetail,
  SecretRow,
  toSecret,
} from './secret.table';

interface Standing {
  id: string;
  /** Of the next event. */
  version: number;
  time: string;
  present?: Secret;
}

type Change = Required<Pick<NewEvent<SecretDetail>, 'type' | 'detail'>>;

@Controller()
export class SecretsController {
  constructor(
    private readonly log: EventLog,
    private readonly database: DataSource,
    private readonly values: SecretValues,
  ) {}

  @Answers(listSecrets)
  list(request: PageRequest): Promise<Page<Secret> | Refusal> {
    const { workspaceId } = request;
    const rows = this.database.createQueryBuilder(SecretRow, 'secret').where({ workspaceId });
    return readPage(rows, request, toSecret);
  }

  @Answers(readSecrets)
  read({ workspaceId, names }: InWorkspace & { names: string[] }): Promise<SealedSecret[]> {
    return this.values.read(workspaceId, names);
  }

  @Answers(setSecret)
  set(action: Action<SealedSecret>): Promise<Secret | Refusal> {
    const { name, hosts, sealed } = action.args;
    return this.change(action, async ({ id, version, time, present }) => {
      await this.values.offer(id, action.key, version, sealed);
      const secret = { id, name, hosts, createdAt: present?.createdAt ?? time, updatedAt: time };
      const type = present ? SECRET_UPDATED : SECRET_CREATED;
      return { type, detail: { secret, valueId: action.key } };
    });
  }

  @Answers(removeSecret)
  remove(action: Action<{ name: string }>): Promise<Secret | Refusal> {
    return this.change(action, async ({ present }) =>
      present
        ? { type: SECRET_DELETED, detail: { secret: present } }
        : notFound('secret', action.args.name),
    );
  }

  private async change(
    action: Action<{ name: string }>,
    decide: (standing: Standing) => Promise<Change | Refusal>,
  ): Promise<Secret | Refusal> {
    const { workspaceId, key, args } = action;
    const id = derivedId('secret', workspaceId, args.name);
    const stream = `secret:${id}`;
    // Looked up first, so that a late repeat does not store its value again.
    const earlier = await this.log.madeBy<SecretDetail>(workspaceId, key);
    const result =
      earlier?.detail.secret ??
      (await this.log.perform<Secret, SecretDetail>(action, {
        contends: stream,
        recall: ({ detail }) => detail.secret,
        decide: async (time) => {
          const last = await this.log.last<SecretDetail>(workspaceId, stream);
          const version = (last?.version ?? 0) + 1;
          const present = last?.detail.valueId ? last.detail.secret : undefined;
          const change = await decide({ id, version, time, present });
          if (change instanceof Refusal) return change;
          return { events: [{ stream, version, ...change }], result: change.detail.secret };
        },
      }));
    const last = await this.log.last<SecretDetail>(workspaceId, stream);
    const keptId = last?.detail.valueId;
    if (last) await this.values.erase(id, last.version, keptId ? [keptId] : []);
    return result;
  }
}
