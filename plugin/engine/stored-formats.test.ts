// Files as the first release wrote them. Add to these, and never change them.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { writeFileSync } from 'atomically';
import { expect, test, vi } from 'vitest';
import { readPairing } from '../../bridge/pairing.ts';
import { stateDirectory } from '../../bridge/state-directory.ts';
import { tempFolder, thisTest } from '../../e2e/support/scope.ts';
import { EvidenceStore } from '../evidence/store.ts';
import { policyOf } from '../policy/overlay.ts';
import { Library } from '../recipes/library.ts';
import { readSettings } from './config.ts';

const at = new Date().toISOString();
const session = `evidence/dsh-${createHash('sha256').update('dsh:1').digest('hex').slice(0, 32)}`;
const source = {
  observationId: 'tab1-dom1.1',
  url: 'https://a.example/',
  origins: ['https://a.example'],
  at,
};
const FORMAT_1 = {
  'extension/pairing.json': { port: 17_380, secret: 's'.repeat(43) },
  [`${session}/1.json`]: {
    ...source,
    number: 1,
    bundleId: 'tab1-visit1',
    kind: 'screen',
    tab: 'tab1',
    document: 1,
    title: 'A',
    text: 'Lamp $19',
  },
  [`${session}/ledger.json`]: {
    sheets: [
      { facts: [{ ...source, recordId: 'lamp', name: 'price', value: '$19', quote: 'Lamp $19' }] },
    ],
  },
  'recipes/find.json': {
    name: 'Find',
    revision: 2,
    schemaVersion: 2,
    domains: ['a.example'],
    steps: [{ type: 'press', key: 'Enter' }],
  },
  'policy.json': { revision: 1, authProfiles: {}, usagePolicy: { burst: 1 }, audit: [] },
};

test('what format 1 stored opens whole', async () => {
  vi.stubEnv('DSH_HOME', await tempFolder(thisTest));
  for (const [name, content] of Object.entries(FORMAT_1)) {
    writeFileSync(join(stateDirectory(), name), JSON.stringify({ format: 1, ...content }));
  }
  const settings = readSettings({});
  const { archive, ledger } = await new EvidenceStore(settings, 'dsh').of('dsh:1').open();
  expect((await readPairing(join(stateDirectory(), 'extension'))).port).toBe(17_380);
  expect([(await archive.get('tab1-dom1.1')).text, ledger.facts[0].value]).toEqual([
    'Lamp $19',
    '$19',
  ]);
  expect(await new Library(settings.config).get('find')).toMatchObject(
    FORMAT_1['recipes/find.json'],
  );
  expect(policyOf(settings.config).usagePolicy.burst).toBe(1);
});
