import { once } from 'node:events';
import { connect } from 'node:net';
import { found, type Finding } from '@playbus/contracts';
import type { Settings } from '../settings';
import { reasonOf } from './reason';

const PORTS: Record<string, number> = { 'http:': 80, 'https:': 443, 'smtp:': 587, 'smtps:': 465 };
const CONNECT_PATIENCE_MS = 3000;

/** Connects and hangs up. It tries no password, so it sends no mail and spends no tokens. */
async function reach(check: string, setting: string, url: string): Promise<Finding> {
  const { hostname, port, protocol, host } = new URL(url);
  const socket = connect(Number(port || PORTS[protocol]), hostname.replace(/^\[|\]$/g, ''));
  socket.setTimeout(CONNECT_PATIENCE_MS, () => socket.destroy(new Error('timed out')));
  try {
    await once(socket, 'connect');
    return found.ok(check, `The ${check} server at ${host} takes connections.`);
  } catch (error) {
    const message = `The ${check} server at ${host} cannot be reached: ${reasonOf(error)}.`;
    return found.fault(check, message, `Start it, or correct ${setting}.`);
  } finally {
    socket.destroy();
  }
}

export async function examineMail({ sending }: Pick<Settings, 'sending'>): Promise<Finding> {
  const { smtpUrl, mailFrom } = sending;
  if (smtpUrl && mailFrom) return reach('mail', 'PLAYBUS_SMTP_URL', smtpUrl);
  const remedy = 'Set both PLAYBUS_SMTP_URL and PLAYBUS_MAIL_FROM for notifications.';
  if (!smtpUrl && !mailFrom)
    return found.note('mail', 'Mail is not set up, so steps that send email fail.', remedy);
  const missing = smtpUrl ? 'PLAYBUS_MAIL_FROM' : 'PLAYBUS_SMTP_URL';
  return found.fault('mail', `Mail is half set up: ${missing} is missing.`, remedy);
}

export async function examineModel({ model }: Pick<Settings, 'model'>): Promise<Finding> {
  if (model) return reach('model', 'PLAYBUS_MODEL_URL', model.url);
  return found.note(
    'model',
    'No model is set up, so agent steps need an outside agent and the copilot is off.',
    'Set PLAYBUS_MODEL, with PLAYBUS_MODEL_KEY or PLAYBUS_MODEL_URL, for execution and the gateway.',
  );
}
