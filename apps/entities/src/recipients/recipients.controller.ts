import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import { findExcluded, type InWorkspace } from '@playbus/contracts';
import { KeyedConnection } from '@playbus/event-store';
import { spellingsOf } from '@playbus/records';
import { listingKey } from './listing.table';

@Controller()
export class RecipientsController {
  constructor(private readonly connection: KeyedConnection) {}

  /** Each recipient as it was given, with the first of the kinds that lists it. */
  @Answers(findExcluded)
  async findExcluded({
    workspaceId,
    kinds,
    recipients,
  }: InWorkspace & { kinds: string[]; recipients: string[] }): Promise<
    { recipient: string; kind: string }[]
  > {
    const candidates = recipients.flatMap((recipient) => {
      const spellings = spellingsOf(recipient);
      return kinds.flatMap((kind) =>
        spellings.map((spelling) => ({
          recipient,
          kind,
          key: listingKey(workspaceId, kind, spelling),
        })),
      );
    });
    const rows = await this.connection.query<{ key: string }>(
      'find-listed',
      'SELECT DISTINCT key FROM entities.listings WHERE key = ANY($1)',
      [candidates.map(({ key }) => key)],
    );
    const listed = new Set(rows.map(({ key }) => key));
    const excluded = new Map<string, string>();
    for (const { recipient, kind, key } of candidates) {
      if (listed.has(key) && !excluded.has(recipient)) excluded.set(recipient, kind);
    }
    return [...excluded].map(([recipient, kind]) => ({ recipient, kind }));
  }
}
