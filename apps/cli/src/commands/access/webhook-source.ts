import {
  INBOUND_OUTCOMES,
  type InboundDelivery,
  WEBHOOK_SCHEMES,
  type WebhookScheme,
  type WebhookSourceView,
} from '@playbus/contracts';
import { type Command, Option } from 'commander';
import { localTime } from '../../output/format';
import { print } from '../../output/print';
import { durationSeconds } from '../arguments';
import { listCommand, type Reader } from '../list-command';
import { type Invocation, serverCommand } from '../server-command';
import { readSecretInput } from './secret-input';

interface SecretOption {
  readSecret?: boolean;
}

const READ_SECRET = [
  '--read-secret',
  "take the provider's secret from a hidden prompt or standard input, in place of making one",
] as const;

/** The providers that make the secret themselves, and take none of ours. */
const ISSUERS: Partial<Record<WebhookScheme, string>> = { stripe: 'Stripe', slack: 'Slack' };

async function givenSecret({ readSecret }: SecretOption): Promise<string | undefined> {
  return readSecret ? readSecretInput('The signing secret') : undefined;
}

function showSecret(secret: string, { readSecret }: SecretOption): void {
  if (!readSecret) print(`Its secret is shown only this once: ${secret}`);
}

export function addWebhookSourceCommands(program: Command): void {
  const group = program.command('webhook-source').description('manage the senders of webhooks');

  serverCommand(
    group
      .command('create <name>')
      .description('make a URL for a provider to send its webhooks to')
      .addOption(
        new Option('--scheme <scheme>', 'how it signs')
          .choices(WEBHOOK_SCHEMES)
          .makeOptionMandatory(),
      )
      .option(...READ_SECRET),
    async (
      { client, options, answer }: Invocation<SecretOption & { scheme: WebhookScheme }>,
      name: string,
    ) => {
      const source = { name, scheme: options.scheme, secret: await givenSecret(options) };
      answer(await client.webhookSources.create(source), ({ id, url, secret }) => {
        print(`Created the webhook source ${name}, at ${url}`);
        const issuer = ISSUERS[options.scheme];
        if (!issuer || options.readSecret) return showSecret(secret, options);
        print(
          `${issuer} issues the signing secret. Give ${issuer} the URL, and enter its secret with:`,
        );
        print(`  playbus webhook-source rotate ${id} --read-secret --overlap 0`);
      });
    },
  );

  listCommand<WebhookSourceView, unknown>(
    group.command('list').description('list webhook sources, without their secrets'),
    {
      plural: 'webhookSources',
      reader: ({ client }) => client.webhookSources.list,
      columns: {
        name: ({ name }) => name,
        scheme: ({ scheme }) => scheme,
        status: ({ revokedAt }) => (revokedAt ? 'revoked' : 'active'),
        url: ({ url }) => url,
      },
    },
  );

  serverCommand(
    group
      .command('rotate <source>')
      .description('replace its secret')
      .option('--overlap <duration>', 'how long the old one works (default: 24h)', durationSeconds)
      .option(...READ_SECRET),
    async (
      { client, options, answer }: Invocation<SecretOption & { overlap?: number }>,
      source: string,
    ) => {
      const rotation = { secret: await givenSecret(options), overlapSeconds: options.overlap };
      answer(await client.webhookSources.rotate(source, rotation), (rotated) => {
        const until = rotated.previousSecretExpiresAt;
        const old = until ? `works until ${localTime(until)}` : 'no longer works';
        print(`Rotated ${rotated.name}. The old secret ${old}.`);
        showSecret(rotated.secret, options);
      });
    },
  );

  serverCommand(
    group.command('revoke <source>').description('refuse its deliveries, and erase its secrets'),
    async ({ client, answer }, source: string) =>
      answer(await client.webhookSources.revoke(source), ({ name }) =>
        print(`Revoked the webhook source ${name}.`),
      ),
  );

  const deliveries = group
    .command('deliveries <source>')
    .description('list what came to its URL, with each outcome')
    .addOption(new Option('--outcome <outcome>', 'only these').choices(INBOUND_OUTCOMES));
  listCommand<InboundDelivery, Partial<Pick<InboundDelivery, 'outcome'>>>(deliveries, {
    plural: 'deliveries',
    reader:
      ({ client, options: { outcome } }): Reader<InboundDelivery> =>
      (paging) =>
        client.webhookSources.deliveries(String(deliveries.args[0]), { outcome, ...paging }),
    columns: {
      time: ({ createdAt }) => localTime(createdAt),
      outcome: ({ outcome }) => outcome,
      event: ({ event }) => event ?? '',
      'provider id': ({ deliveryId }) => deliveryId ?? '',
      detail: ({ reason, eventId }) => reason ?? eventId ?? '',
    },
  });
}
