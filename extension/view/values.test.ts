import { expect, test } from 'vitest';
import { maskUrl } from '../../bridge/protocol/secrets.ts';
import { urlMatches } from './urls.ts';
import { compareValues, holdsPart } from './values.ts';

test.each([
  ['a\r\nb', 'a\nb', 'same'],
  ['5551234567', '(555) 123-4567', 'reformatted'],
  ['1050', '$1,050.00', 'reformatted'],
  ['1050', '10.50', 'different'],
  ['-5', '5', 'different'],
  ['hello', 'hell', 'different'],
  ['...', '', 'different'],
  ['12,50', '1250', 'different'],
  ['1250', '12,50', 'different'],
  ['12,50', '12.50', 'reformatted'],
  ['-1.5 kg', '15 kg', 'different'],
  ['-15 kg', '15 kg', 'different'],
  ['a.b@c.example', 'ab@c.example', 'different'],
  ['de89370400440532', 'DE89 3704 0044 0532', 'reformatted'],
  ['555.123.4567', '555-123-4567', 'reformatted'],
])('%j read back as %j is %s', (written, held, match) => {
  expect(compareValues(written, held)).toBe(match);
});

test.each([
  ['+1 (555) 123-4567', '5551234567', true],
  ['ab', 'abc', false],
  ['ab', '--', false],
])('%j holds the typed %j: %s', (held, typed, holds) => {
  expect(holdsPart(held, typed)).toBe(holds);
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
  ['/orders/*/done', true],
  ['/orders/*/edit', false],
])('the pattern %s matches: %s', (pattern, matches) => {
  expect(urlMatches(pattern, 'https://a.example/orders/7/done')).toBe(matches);
});

test('a secret that a form put in the URL is hidden by its whole name', () => {
  expect(maskUrl('https://a.example/?pin=1&pass=2&code=3&zipcode=4&pinned=5')).toBe(
    'https://a.example/?pin=***&pass=***&code=***&zipcode=4&pinned=5',
  );
});
