import { expect, test } from 'vitest';
import { maskUrl, urlMatches } from './urls.ts';
import { compareValues } from './values.ts';

test.each([
  ['a\r\nb', 'a\nb', 'same'],
  ['5551234567', '(555) 123-4567', 'reformatted'],
  ['1050', '$1,050.00', 'reformatted'],
  ['1050', '10.50', 'different'],
  ['-5', '5', 'different'],
  ['hello', 'hell', 'different'],
  ['...', '', 'different'],
])('%j read back as %j is %s', (written, held, match) => {
  expect(compareValues(written, held)).toBe(match);
});

test('credentials in a URL are hidden, and nothing else', () => {
  expect(maskUrl('https://me:pw@a.example/x?q=1&access_token=abc#id_token=def')).toBe(
    'https://a.example/x?q=1&access_token=***#id_token=***',
  );
});

test.each([
  ['/done', true],
  ['https://a.example/orders/7/done', true],
  ['https://a.example/orders', false],
  ['**/orders/*/done', true],
  ['**/orders/*/edit', false],
])('the pattern %s matches: %s', (pattern, matches) => {
  expect(urlMatches(pattern, 'https://a.example/orders/7/done')).toBe(matches);
});
