import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseSiteFile, parseSiteList, printSiteList } from './site-list.ts';

const RULES = [
  { site: 'https://a.example', level: 'read' },
  { site: 'https://*.xn--fiqs8s.example', level: 'act' },
];

test.each([
  'a.example\n*.中国.example=act',
  '\ufeff  A.Example \r\n\r\n*.中国.example  ACT\r\n',
  '# Mine\rhttps://a.example/\r*.中国。example = act # and its subdomains',
  '"a.example","read"\n"*.中国.example";"act"',
  'a.example. read,\u00a0\u200b*.中国.example\tact，a.example:443',
  'Site Name,Access Level\na.example,read\n*.中国.example,act',
  'My sites\n\nNote;Level;Site\n"Shop; b.example";;a.example\nx;act;*.中国.example',
  '- a.example\n\nAct:\n- *.中国.example',
  `\ufeff${printSiteList(RULES).replaceAll('\n', '\r\n')}`,
])('%j gives the same rules', (text) => {
  expect(parseSiteList(text, 'read')).toEqual(RULES);
});

test.each([
  ['a.example\n\n*.co.uk', { problem: 'site_suffix', line: 3 }],
  ['a.example, b.example blocked', { problem: 'list_scope' }],
  ['shop.example/public act', { problem: 'site_path' }],
  ['a.example\n# Do not allow\nbank.example', { problem: 'list_heading', line: 3 }],
  ['act:\na.example\n# read only\nbank.example', { problem: 'list_heading', line: 4 }],
  ['Banks\nbank.example', { problem: 'list_level', line: 1 }],
  ['# Never these\nbank.example', { problem: 'list_heading', line: 2 }],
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

test.each(['Blocked\nbank.example\nmail.example/inbox', 'blocked: bank.example, mail.example'])(
  '%j blocks both',
  (text) => {
    const bytes = Buffer.from(`\ufeff${text}`, 'utf16le');
    expect(parseSiteFile(bytes, 'read').map(({ level }) => level)).toEqual(['blocked', 'blocked']);
  },
);
