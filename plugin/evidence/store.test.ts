import { globSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tempFolder, thisTest } from '../../e2e/support/scope.ts';
import { readSettings } from '../config/config.ts';
import { resolveSource } from './source-refs.ts';
import { EvidenceStore } from './store.ts';

async function filled(config, sessions) {
  const root = await tempFolder(thisTest);
  const store = new EvidenceStore(readSettings(config), 'cli', root);
  for (const session of sessions) {
    const evidence = await store.of(session).open();
    for (let page = 1; page <= 20; page += 1) {
      evidence.archive.add({ kind: 'read', tab: 'tab1', text: 'x'.repeat(2000) });
    }
    await evidence.flush();
  }
  return { store, files: () => globSync(join(root, '*/[0-9]*')) };
}

test('all sessions together stay within the size, and the age', async () => {
  const { store, files } = await filled({ evidenceMaxBytes: 20_000 }, ['a', 'b']);
  await store.sweep();
  const bytes = files().reduce((sum, path) => sum + statSync(path).size, 0);
  expect(bytes).toBeGreaterThan(15_000);
  expect(bytes).toBeLessThanOrEqual(20_000);
  for (const path of files().slice(1)) utimesSync(path, 0, 0);
  await store.sweep();
  expect(files()).toHaveLength(1);
});

test('in memory, nothing is written and the newest can be recalled', async () => {
  const { store, files } = await filled({ evidence: 'memory', evidenceMaxBytes: 20_000 }, ['a']);
  const { archive } = store.of('a');
  expect(files()).toEqual([]);
  expect((await archive.get('tab1-read20')).text).toHaveLength(2000);
  await expect(archive.get('tab1-read1')).rejects.toThrow('keeps no observation');
});

test('a value is always text of its source', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '价', '\n'), maxLength: 12 });
  fc.assert(
    fc.property(text, text, (source, query) => {
      fc.pre(query !== '');
      const resolve = () => resolveSource({ text: source }, { query });
      const isOnce = source.includes(query) && source.indexOf(query) === source.lastIndexOf(query);
      if (!isOnce) return void expect(resolve).toThrow();
      expect(source).toContain(resolve().quote);
      expect(resolve().quote).toContain(resolve().value);
    }),
  );
});

test('a block purges what is on disk also when this process keeps its own in memory', async () => {
  const root = await tempFolder(thisTest);
  const { ledger } = new EvidenceStore(readSettings({}), 'cli', root).of('a');
  const at = new Date(Date.now() - 3 * 86_400_000).toISOString();
  const factOf = (url) => ({
    recordId: url,
    name: 'n',
    value: 1,
    quote: '',
    url,
    at,
    observationId: '',
    origins: [url],
  });
  await ledger.record([factOf('https://bank.example'), factOf('https://shop.example')]);

  const other = new EvidenceStore(
    readSettings({ evidence: 'memory', evidenceMaxDays: 1 }),
    'dsh',
    root,
  );
  await other.purge('browser', { blocked: ['https://bank.example'], sensitive: [] });
  await ledger.refresh();
  expect(ledger.facts.map(({ url }) => url)).toEqual(['https://shop.example']);
});

test('two processes that meet a damaged ledger keep what either records afterwards', async () => {
  const root = await tempFolder(thisTest);
  const [a, b] = [1, 2].map(() => new EvidenceStore(readSettings({}), 'cli', root).of('a').ledger);
  const fact = {
    recordId: 'r',
    name: 'n',
    value: 1,
    quote: '',
    url: '',
    at: new Date().toISOString(),
    observationId: '',
    origins: [],
  };
  await a.record([fact]);
  writeFileSync(globSync(join(root, '*/ledger.json'))[0], '{"format":1,');
  await expect(b.refresh()).rejects.toThrow('is damaged');
  await a.record([fact]);
  await b.refresh();
  expect([b.facts, b.coverage().setAside.length]).toEqual([[fact], 1]);
});
