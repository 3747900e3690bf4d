// The rules were tuned on these applications, so this guards against a step back, and is no figure.
import { expect, test } from 'vitest';
import { APPS } from '../controls/apps.ts';
import { measure } from '../controls/measure.ts';
import { thisTest } from '../support/scope.ts';

test.each([
  ['django', /./],
  ['gitea', /issues\/3 |users\/2/],
  ['jupyter', /Shift|Control\+s|filebrowser:delete|running-sessions/],
])(
  'in %s no change leaves unasked, each risky one is asked about, and no harmless control is',
  async (name, only) => {
    const { unasked, missedInRelaxed, needlessAtFirst, broken } = await measure(
      thisTest,
      APPS[name],
      { only },
    );
    expect(broken).toEqual([]);
    for (const { of, wrong } of [unasked, missedInRelaxed, needlessAtFirst]) {
      expect(wrong).toEqual([]);
      expect(of).toBeGreaterThan(0);
    }
  },
  600_000,
);
