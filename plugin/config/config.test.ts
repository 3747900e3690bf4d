import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readSettings, viewportOf } from './config.ts';
import { CONFIG_KEYS } from './keys.ts';

test.each([undefined, null, {}, { allow: null }])('%j gives the defaults', (raw) => {
  expect(readSettings(raw)).toMatchObject({
    config: { browser: 'own', toolSurface: 'core' },
    faults: [],
    warnings: [],
  });
});

test.each([
  { browser: 'launch' },
  { Browser: 'launched' },
  { mode: 'read-only' },
  { automation_mode: 'read-only' },
  { automationMode: 'readonly' },
  { automationMode: 'unrestricted' },
  { approvalMode: true },
  { blockedSites: ['a.example'] },
  { evidence: 'memroy' },
  { executablePath: '/opt/chrome' },
  { browser: 'launched', executablePath: 'a', chromePath: 'b' },
  { headless: true },
  { allow: ['a.example'] },
  { browser: 'launched', allow: ['*.com'] },
  'launched',
  [{ browser: 'launched' }],
])('%j fails closed', (raw) => expect(readSettings(raw).faults).not.toEqual([]));

test.each([
  { toolSurface: 'flatt' },
  { toolsurface: 'flat' },
  { toolPrefix: 'a b' },
  { toolTimeoutMs: -1 },
  { colour: 'blue' },
  { viewportMode: '4k' },
  { downloadMaxBytes: 'lots' },
])('%j costs a warning and the default', (raw) => {
  const { config, warnings, faults } = readSettings(raw);
  expect({ config, faults }).toEqual({ config: readSettings({}).config, faults: [] });
  expect(warnings).toHaveLength(1);
});

test('one site may be written without a list', () => {
  const { config } = readSettings({ browser: 'launched', allow: 'a.example=read' });
  expect(config.allow).toEqual([{ site: 'https://a.example', level: 'read' }]);
});

test("no config throws, and none drives the person's Chrome unless it says so or is silent", () => {
  const key = fc.oneof(fc.constantFrom(...CONFIG_KEYS), fc.string());
  fc.assert(
    fc.property(fc.dictionary(key, fc.jsonValue()), (raw) => {
      const { config, faults } = readSettings(raw);
      if (config.browser === 'own' && faults.length === 0) expect(raw.browser ?? 'own').toBe('own');
    }),
  );
});

test("other plugins' keys mean the same here", () => {
  const { config, faults, warnings } = readSettings({
    browser: 'launched',
    executablePath: 'edge',
    downloadMaxBytes: 5,
    viewportWidth: 400,
  });
  expect([...faults, ...warnings]).toEqual([]);
  expect([config.chromePath, config.maxDownloadBytes, viewportOf(config)]).toEqual([
    'edge',
    5,
    { width: 400, height: 900 },
  ]);
});

test('one bad prompt is reported, and the rest hold', () => {
  const { prompts, warnings } = readSettings({
    prompts: {
      rootNote: 'Mine',
      system: 'Hello {{name}}',
      rootGuide: 'x'.repeat(2000),
      other: 1,
      errorHints: { DEADLINE: 'Wait.', NOPE: 'x' },
    },
  });
  expect(prompts).toEqual({ rootNote: 'Mine', errorHints: { DEADLINE: 'Wait.' } });
  expect(warnings).toHaveLength(4);
});
