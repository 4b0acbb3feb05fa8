import { AddressPolicy, bareHost } from './address-policy';

// Only the classifier is asked here: nothing connects to these addresses.
function allows(entries, text, resolved) {
  const url = new URL(text);
  return new AddressPolicy(entries).allows(
    bareHost(url),
    Number(url.port || 80),
    resolved ?? bareHost(url),
  );
}

describe('the address policy', () => {
  it.each([
    '127.0.0.1',
    '127.1',
    '2130706433',
    '0x7f.0.0.1',
    '0177.0.0.1',
    '0.0.0.0',
    '10.1.2.3',
    '172.16.0.1',
    '192.168.1.1',
    '169.254.1.1',
    '100.64.0.1',
    '224.0.0.1',
    '255.255.255.255',
    '[::1]',
    '[::]',
    '[::ffff:127.0.0.1]',
    '[::127.0.0.1]',
    '[64:ff9b::7f00:1]',
    '[2002:7f00:1::]',
    '[fd00::1]',
    '[fe80::1]',
  ])('refuses %s', (host) => expect(allows([], `http://${host}/`)).toBe(false));

  it.each(['93.184.216.34', '[2606:2800:220:1::1]'])('allows %s', (host) =>
    expect(allows([], `http://${host}/`)).toBe(true),
  );

  it.each([
    ['127.0.0.1:8080', 'http://127.0.0.1:8080', undefined, true],
    ['127.0.0.1:8080', 'http://127.0.0.1:8081', undefined, false],
    ['127.0.0.1:80', 'http://127.0.0.1:8081', undefined, false],
    ['127.0.0.1', 'http://127.0.0.1:8081', undefined, true],
    ['127.0.0.1', 'http://localhost', '127.0.0.1', true],
    ['Billing.Internal', 'http://billing.internal', '10.0.0.9', true],
    ['billing.internal', 'http://other.internal', '10.0.0.9', false],
    ['10.0.0.0/24', 'http://10.0.0.9', undefined, true],
    ['10.0.0.0/24', 'http://10.0.1.9', undefined, false],
    ['::1', 'http://[::1]:9', undefined, true],
    ['[::1]:8', 'http://[::1]:9', undefined, false],
  ])('with the entry %s, judges %s', (entry, url, resolved, allowed) =>
    expect(allows([entry], url, resolved)).toBe(allowed),
  );

  it.each(['http://host', '*.internal', '10.0.0.0/40'])(
    'refuses to start with the entry %s',
    (entry) => expect(() => new AddressPolicy([entry])).toThrow('PLAYBUS_ALLOW_HOSTS'),
  );
});
