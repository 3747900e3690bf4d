import fc from 'fast-check';
import { expect, test } from 'vitest';
import { siteMatches } from '../../../bridge/protocol/sites.ts';
import { searchSites } from './search.ts';

const SITES = [
  'http://localhost:3000',
  'https://*.example.com',
  'https://mail.example.com',
  'https://notexample.com',
  'https://xn--bcher-kva.de',
];

test.each([
  ['', SITES],
  ['MAIL', ['https://mail.example.com']],
  [
    ' https://mail.example.com/inbox?x=1#top ',
    ['https://*.example.com', 'https://mail.example.com'],
  ],
  ['docs.example.com/a', ['https://*.example.com']],
  ['*.example.com', ['https://*.example.com', 'https://mail.example.com']],
  ['localhost:3000/admin', ['http://localhost:3000']],
  ['Bücher', ['https://xn--bcher-kva.de']],
  ['ｍａｉｌ', ['https://mail.example.com']],
  ['https://example.org/?next=mail.example.com', []],
])('%j finds %j', (text, found) => {
  expect(searchSites(SITES, text)).toEqual(found);
});

test('an address finds every rule that decides for it, and no text throws', () => {
  const hosts = fc.constantFrom(
    'example.com',
    'a.b.example.com',
    'mail.example.com',
    'x.notexample.com',
  );
  fc.assert(
    fc.property(hosts, fc.webPath(), fc.string(), (host, path, junk) => {
      const deciding = SITES.filter((site) => siteMatches(site, `https://${host}`));
      expect(searchSites(SITES, `https://${host}${path}`)).toEqual(
        expect.arrayContaining(deciding),
      );
      expect(SITES).toEqual(expect.arrayContaining(searchSites(SITES, junk)));
    }),
  );
});
