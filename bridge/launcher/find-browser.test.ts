import { expect, test } from 'vitest';
import { usualPlaces } from './find-browser.ts';

test('each system is searched where its installers put a browser', () => {
  expect(
    usualPlaces('msedge', 'win32', { 'PROGRAMFILES(X86)': 'C:\\Program Files (x86)' }),
  ).toEqual(['C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe']);
  expect(usualPlaces('chrome', 'darwin')).toContain(
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  );
  expect(usualPlaces('chromium', 'linux')).toContain('chromium-browser');
});
