const ENTRY = /^(\*\.)?([\p{L}\p{N}_-]+(?:\.[\p{L}\p{N}_-]+)*\.?|\[[\da-f:.]+\])(?::(\d{1,5}))?$/iu;

export function portOf({ port, protocol }: URL): number {
  return Number(port || (protocol === 'https:' ? 443 : 80));
}

function nameOf({ hostname }: URL): string {
  return hostname.replace(/\.$/, '');
}

/** The one spelling of `host`, `host:port` or `*.domain`, or nothing if it is none of those. */
export function readHostEntry(text: string): string | undefined {
  const [, wildcard = '', host, port] = ENTRY.exec(text.trim()) ?? [];
  const url = host && URL.parse(`http://${host}:${port ?? ''}`);
  if (!url) return undefined;
  const name = nameOf(url);
  if (wildcard && !/\.\D[^.]*$/.test(name)) return undefined;
  return `${wildcard}${name}${port ? `:${Number(port)}` : ''}`;
}

/** `entries` come from `readHostEntry`. One without a port stands for every port. */
export function listsHost(entries: string[], url: URL): boolean {
  const spellings = [nameOf(url), `${nameOf(url)}:${portOf(url)}`];
  return entries.some((entry) =>
    spellings.some((host) =>
      entry.startsWith('*.') ? host.endsWith(entry.slice(1)) : host === entry,
    ),
  );
}
