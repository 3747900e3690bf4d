import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CONFIG_KEYS, readSettings } from './config.ts';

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
