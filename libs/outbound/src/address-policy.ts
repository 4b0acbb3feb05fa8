import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

interface Entry {
  name?: string;
  range?: [Address, number];
  port?: number;
}

const GLOBAL_UNICAST = ipaddr.parseCIDR('2000::/3');

function within(address: Address, range: [Address, number]): boolean {
  return address.kind() === range[0].kind() && address.match(range);
}

function isPublic(address: Address): boolean {
  return (
    address.range() === 'unicast' && (address.kind() === 'ipv4' || within(address, GLOBAL_UNICAST))
  );
}

/** A URL's host name, without the brackets of an IPv6 address. */
export function bareHost({ hostname }: URL): string {
  return hostname.replace(/^\[|\]$/g, '');
}

function parseEntry(text: string): Entry {
  if (ipaddr.isValidCIDR(text)) return { range: ipaddr.parseCIDR(text) };
  const authority = ipaddr.IPv6.isValid(text) ? `[${text}]` : text;
  if (/[/@*?#]/.test(text) || !URL.canParse(`http://${authority}`)) {
    throw new Error(
      `PLAYBUS_ALLOW_HOSTS has "${text}", which is neither host[:port] nor a CIDR range.`,
    );
  }
  const host = bareHost(new URL(`http://${authority}`));
  const port = /:(\d+)$/.exec(authority)?.[1];
  const entry = { port: port === undefined ? undefined : Number(port) };
  if (!ipaddr.isValid(host)) return { ...entry, name: host };
  const address = ipaddr.process(host);
  return { ...entry, range: [address, address.kind() === 'ipv4' ? 32 : 128] };
}

/** Steps may reach public addresses, and those private ones that the operator lists. */
export class AddressPolicy {
  private readonly entries: Entry[];

  constructor(allowHosts: string[]) {
    this.entries = allowHosts.map(parseEntry);
  }

  /** `address` is what `host` resolved to, or `host` itself if that is an address. */
  allows(host: string, port: number, address: string): boolean {
    const parsed = ipaddr.process(address);
    return (
      isPublic(parsed) ||
      this.entries.some(
        (entry) =>
          (entry.port ?? port) === port &&
          (entry.range ? within(parsed, entry.range) : entry.name === host),
      )
    );
  }
}
