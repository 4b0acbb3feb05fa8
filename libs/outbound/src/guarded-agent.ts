import { lookup } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import { Agent, buildConnector, Pool } from 'undici';
import { type AddressPolicy, bareHost } from './address-policy';
import { CallFailed } from './call-failed';
import { portOf } from './host-list';

/**
 * An HTTP agent that checks the very address that it connects to, so that neither a redirect nor a
 * name that changes its answer gets past the policy.
 */
export function guardedAgent(policy: AddressPolicy, resolve: LookupFunction = lookup): Agent {
  return new Agent({
    factory: (origin) =>
      new Pool(origin, {
        // No limit on connections: callers bound their calls, and a queue here would let one
        // workspace's slow calls hold up another's to the same host.
        connect: guardedConnector(new URL(origin), policy, resolve),
        // One deadline covers the whole exchange.
        headersTimeout: 0,
        bodyTimeout: 0,
      }),
  });
}

function guardedConnector(
  origin: URL,
  policy: AddressPolicy,
  resolve: LookupFunction,
): buildConnector.connector {
  const host = bareHost(origin);
  const port = portOf(origin);
  const refusal = (): CallFailed =>
    new CallFailed(
      'private_address',
      `${origin.host} is a private address. To allow it, add it to PLAYBUS_ALLOW_HOSTS.`,
    );
  // Node calls no lookup for an address.
  if (isIP(host) && !policy.allows(host, port, host)) {
    return (_options, connected) => process.nextTick(connected, refusal(), null);
  }
  const checkedLookup: LookupFunction = (name, options, found) =>
    resolve(name, { ...options, all: true }, (error, addresses) => {
      if (error || typeof addresses === 'string') return found(error ?? refusal(), []);
      const allowed = addresses.filter(({ address }) => policy.allows(host, port, address));
      found(allowed.length > 0 ? null : refusal(), allowed);
    });
  // With autoSelectFamily, Node always asks for the list of addresses.
  return buildConnector({ lookup: checkedLookup, autoSelectFamily: true, timeout: 10_000 });
}
