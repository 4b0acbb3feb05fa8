// Signs deliveries as each provider does, with its own package where that can sign.
import { execFileSync } from 'node:child_process';
import { createHmac, randomUUID } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import Stripe from 'stripe';

export type Headers = Record<string, string>;

export const nowSeconds = (): number => Math.floor(Date.now() / 1000);

const hex = (secret: string, body: string | Uint8Array): string =>
  createHmac('sha256', secret).update(body).digest('hex');

export function signHmac(secret: string, body: string | Uint8Array): Headers {
  return { 'x-synap-signature': `sha256=${hex(secret, body)}` };
}

/** In a process of its own, since Jest cannot load a package that is only an ES module. */
export function signGithub(secret: string, body: string): Headers {
  const script = `import { sign } from '@octokit/webhooks-methods';
    process.stdout.write(await sign(...process.argv.slice(1)));`;
  const args = ['--input-type=module', '-e', script, secret, body];
  const signature = execFileSync(process.execPath, args, { cwd: __dirname, encoding: 'utf8' });
  return { 'x-hub-signature-256': signature };
}

export function signStripe(secret: string, payload: string, timestamp = nowSeconds()): Headers {
  const signature = Stripe.webhooks.generateTestHeaderString({ payload, secret, timestamp });
  return { 'stripe-signature': signature };
}

/** Slack's packages only verify. */
export function signSlack(secret: string, body: string, timestamp = nowSeconds()): Headers {
  return {
    'x-slack-request-timestamp': String(timestamp),
    'x-slack-signature': `v0=${hex(secret, `v0:${timestamp}:${body}`)}`,
  };
}

export function signStandard(
  secret: string,
  body: string,
  timestamp = nowSeconds(),
  id: string = randomUUID(),
): Headers {
  return {
    'webhook-id': id,
    'webhook-timestamp': String(timestamp),
    'webhook-signature': new Webhook(secret).sign(id, new Date(timestamp * 1000), body),
  };
}
