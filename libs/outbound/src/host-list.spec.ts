import { listsHost, readHostEntry } from './host-list';

it.each([
  [' API.Shop.example. ', 'api.shop.example'],
  ['shop.example:80', 'shop.example:80'],
  ['*.bücher.example', '*.xn--bcher-kva.example'],
  ['[0:0::1]:8080', '[::1]:8080'],
  ...[
    '',
    '*',
    '*.com',
    '*.0.0.1',
    'a.*.example',
    'https://shop.example',
    'shop.example/v1',
    'me@shop.example',
    'shop.example:70000',
  ].map((text) => [text, undefined]),
])('reads the entry %j as %j', (text, entry) => expect(readHostEntry(text)).toBe(entry));

it.each([
  ['shop.example', 'https://SHOP.example.:8443/a', true],
  ['shop.example', 'https://api.shop.example', false],
  ['shop.example', 'https://shop.example.other.example', false],
  ['shop.example:443', 'https://shop.example', true],
  ['shop.example:443', 'http://shop.example', false],
  ['*.shop.example', 'https://a.b.shop.example', true],
  ['*.shop.example', 'https://shop.example', false],
  ['*.shop.example', 'https://workshop.example', false],
])('%s and %s: %s', (entry, url, listed) => expect(listsHost([entry], new URL(url))).toBe(listed));
