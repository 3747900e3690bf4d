import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseSiteList, printSiteList } from './site-list.ts';

const RULES = [
  { site: 'https://a.example', level: 'read' },
  { site: 'https://*.xn--fiqs8s.example', level: 'act' },
];

test.each([
  'a.example\n*.中国.example=act',
  '\ufeff  A.Example \r\n\r\n*.中国.example  ACT\r\n',
  '# Mine\rhttps://a.example/inbox?page=2#top\r*.中国。example = act # and its subdomains',
  '"a.example","read"\n"*.中国.example";"act"',
  'a.example.,\u00a0\u200b*.中国.example\tact，a.example:443',
  `\ufeff${printSiteList(RULES).replaceAll('\n', '\r\n')}`,
])('%j gives the same rules', (text) => {
  expect(parseSiteList(text, 'read')).toEqual(RULES);
});

test.each([
  ['a.example\n\n*.co.uk', { problem: 'site_suffix', line: 3 }],
  ['a.example blokced', { problem: 'list_level', parts: ['blokced'] }],
  ['a.example=act\nA.example=blocked', { problem: 'list_clash' }],
  ['https://a.example@b.example', { problem: 'site_userName' }],
  [Buffer.from('a.example', 'utf16le').toString(), { problem: 'list_encoding' }],
  ['{"format": 2, "rules": []}', { problem: 'list_json' }],
  [' \n# nothing', { problem: 'list_empty' }],
])('%j names its fault', (text, problem) => {
  expect(parseSiteList(text, 'read')).toMatchObject(problem);
});

test('any text gives a problem, or rules that come back the same from an export', () => {
  const piece = fc.oneof(
    fc.domain(),
    fc.constantFrom('*.', '\n', ' ', '=', 'act', ':81'),
    fc.string(),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 5 }), (pieces) => {
      const list = parseSiteList(pieces.join(''), 'read');
      if ('problem' in list) expect(list.problem).toMatch(/^(site|list)_/);
      else expect(parseSiteList(printSiteList(list), 'act')).toEqual(list);
    }),
  );
});
