import { isIP } from 'node:net';
import { DEFAULT_LIMITS, type Limits } from '@playbus/contracts';
import { type ModelSettings, readModelSettings } from '@playbus/model';
import { type MonitoringSettings, readMonitoringSettings } from './monitoring/monitoring-settings';
import { type OidcSettings, readOidcSettings } from './oidc-settings';
import { readSendingSettings, type SendingSettings } from './sending-settings';

const SECRET_KEY = /^[0-9a-f]{64}$/i;
const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'];

/** What the operator has set. A class, so that Nest can inject it. */
export abstract class Settings {
  abstract readonly databaseUrl: string;
  abstract readonly natsUrl: string;
  /** The operator's key. Only governance needs it. */
  abstract readonly adminKey?: string;
  /** 32 bytes. */
  abstract readonly secretKey: Buffer;
  /** The key to rotate from. */
  abstract readonly previousSecretKey?: Buffer;
  abstract readonly host: string;
  /** Private `host[:port]` or CIDR entries that steps may call. */
  abstract readonly allowHosts: string[];
  /** Addresses or CIDR ranges whose `X-Forwarded-For` the gateway believes. */
  abstract readonly trustedProxies: string[];
  abstract readonly logLevel: string;
  abstract readonly limits: Limits;
  /** Absent when history is kept for ever. */
  abstract readonly retentionDays?: number;
  /** Only notifications needs them. */
  abstract readonly sending: SendingSettings;
  /** Absent when no model is configured. */
  abstract readonly model?: ModelSettings;
  /** Only the gateway needs it. */
  abstract readonly oidc?: OidcSettings;
  abstract readonly monitoring: MonitoringSettings;
}

type Environment = Record<string, string | undefined>;

function isRange(entry: string): boolean {
  const [, address = '', bits = '1'] = /^([^/]+)(?:\/([1-9]\d*))?$/.exec(entry) ?? [];
  const family = isIP(address);
  return family > 0 && Number(bits) <= (family === 4 ? 32 : 128);
}

function entriesOf(list = ''): string[] {
  return list.split(/[\s,]+/).filter(Boolean);
}

/** Throws an error that names the setting which is missing or malformed. */
export function readSettings(environment: Environment): Settings {
  const optional = (
    name: string,
    valid: (value: string) => boolean,
    rule: string,
  ): string | undefined => {
    const value = environment[name]?.trim() || undefined;
    if (value !== undefined && !valid(value)) throw new Error(`${name} must be ${rule}.`);
    return value;
  };
  const required = (name: string, pattern: RegExp, rule: string): string => {
    const value = optional(name, (given) => pattern.test(given), rule);
    if (value === undefined) throw new Error(`${name} is not set. It must be ${rule}.`);
    return value;
  };
  const limit = ([name, fallback]: [string, number]): [string, number] => {
    const setting = `PLAYBUS_MAX_${name.replace(/[A-Z]/g, '_$&').toUpperCase()}`;
    const given = optional(
      setting,
      (value) => /^[1-9]\d{0,11}$/.test(value),
      'a whole number above 0',
    );
    return [name, Number(given ?? fallback)];
  };
  const previousKey = optional(
    'PLAYBUS_PREVIOUS_SECRET_KEY',
    (key) => SECRET_KEY.test(key),
    '64 hex digits',
  );
  const retention = optional(
    'PLAYBUS_RETENTION_DAYS',
    (days) => /^[1-9]\d{0,4}$/.test(days),
    'a whole number of days from 1 to 99999, or unset to keep all history',
  );
  const levels = `one of ${LOG_LEVELS.join(', ')}`;
  return {
    databaseUrl: required('PLAYBUS_DATABASE_URL', /^postgres(ql)?:\/\//, 'a postgres:// URL'),
    natsUrl: required('PLAYBUS_NATS_URL', /^(nats|tls):\/\//, 'a nats:// or tls:// URL'),
    adminKey: optional(
      'PLAYBUS_ADMIN_KEY',
      (key) => /^[!-~]{32,}$/.test(key),
      '32 or more characters, without spaces',
    ),
    secretKey: Buffer.from(required('PLAYBUS_SECRET_KEY', SECRET_KEY, '64 hex digits'), 'hex'),
    previousSecretKey: previousKey ? Buffer.from(previousKey, 'hex') : undefined,
    host: environment.PLAYBUS_HOST?.trim() || '127.0.0.1',
    allowHosts: entriesOf(environment.PLAYBUS_ALLOW_HOSTS),
    trustedProxies: entriesOf(
      optional(
        'PLAYBUS_TRUSTED_PROXIES',
        (list) => entriesOf(list).every(isRange),
        'addresses or CIDR ranges, separated by commas',
      ),
    ),
    logLevel:
      optional('PLAYBUS_LOG_LEVEL', (level) => LOG_LEVELS.includes(level), levels) ?? 'info',
    limits: Object.fromEntries(Object.entries(DEFAULT_LIMITS).map(limit)) as Limits,
    retentionDays: retention ? Number(retention) : undefined,
    sending: readSendingSettings(optional),
    model: readModelSettings(optional),
    oidc: readOidcSettings(optional),
    monitoring: readMonitoringSettings(optional),
  };
}
