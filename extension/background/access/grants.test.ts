import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LEVELS, MODES, SITE_MODES } from '../../../bridge/protocol/access.ts';
import { newCall, startStores } from '../../../e2e/support/worker.ts';
import { isGranted, mayVisit, modeOn, refusalOf } from './grants.ts';

const [BANK, SHOP] = ['https://bank.example.com', 'https://shop.test'];
const levelsOf = (call, origin, tab = 'tab1') =>
  LEVELS.filter((level) => isGranted(call, { origin, level, tab }));
const callWith = async (options, info = {}) => newCall(await startStores(options), info);

describe('rules', () => {
  test.each([
    [undefined, []],
    ['ask', []],
    ['read', ['read']],
    ['act', ['read', 'act']],
    ['script', ['read', 'act', 'script']],
    ['blocked', []],
  ])('a rule of %s grants %j, on its own site only', async (level, granted) => {
    const call = await callWith({ rules: level ? [{ site: BANK, level }] : [] });
    expect(levelsOf(call, BANK)).toEqual(granted);
    expect(
      [SHOP, 'http://bank.example.com', `${BANK}:8443`].flatMap((other) => levelsOf(call, other)),
    ).toEqual([]);
  });

  test('the most specific rule decides, unless any rule blocks', async () => {
    const wide = (level) =>
      callWith({
        rules: [
          { site: 'https://*.example.com', level },
          { site: BANK, level: 'read' },
        ],
      });
    expect(levelsOf(await wide('script'), BANK)).toEqual(['read']);
    expect(levelsOf(await wide('blocked'), BANK)).toEqual([]);
  });

  test('nothing opens a blocked site, DSH or a link-local address', async () => {
    const anything = fc.record({
      mode: fc.constantFrom(...MODES),
      asked: fc.constantFrom(...MODES),
      level: fc.constantFrom(...LEVELS),
    });
    const closed = [BANK, 'http://localhost:3080', 'http://169.254.1.1'];
    await fc.assert(
      fc.asyncProperty(anything, async ({ mode, asked, level }) => {
        const rules = closed.map((site) => ({ site, level: site === BANK ? 'blocked' : level }));
        const call = await callWith(
          { launch: { mode, rules, avoids: 'link-local' } },
          { mode: asked },
        );
        await call.stores.settings.protect(['http://127.0.0.1:3080']);
        call.session.record.grants.push(...closed.map((origin) => ({ origin, level })));
        expect(closed.flatMap((origin) => levelsOf(call, origin))).toEqual([]);
      }),
    );
  });
});

describe('modes', () => {
  test('read-only refuses input, whatever the site has', async () => {
    const call = await callWith({
      mode: 'read-only',
      rules: [{ site: BANK, level: 'script', mode: 'never-confirm' }],
    });
    expect(levelsOf(call, BANK)).toEqual(['read']);
    expect(refusalOf(call, { origin: BANK, level: 'act' }).code).toBe('POLICY_DENIED');
  });

  test("an agent's config can tighten a mode, and never loosen it", async () => {
    const order = [...SITE_MODES, 'unrestricted'];
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...SITE_MODES),
        fc.constantFrom(...MODES),
        async (mode, asked) => {
          const call = await callWith(
            { rules: [{ site: BANK, level: 'act', mode }] },
            { mode: asked },
          );
          expect(order.indexOf(modeOn(call, BANK))).toBe(
            Math.min(order.indexOf(mode), order.indexOf(asked)),
          );
        },
      ),
    );
  });

  test('unrestricted holds only in a launched browser', async () => {
    expect(levelsOf(await callWith({ mode: 'unrestricted' }), BANK)).toEqual([]);
    expect(levelsOf(await callWith({ launch: { mode: 'unrestricted', rules: [] } }), BANK)).toEqual(
      LEVELS,
    );
  });
});

describe("a session's grants", () => {
  test('"once" holds for its tab alone, and no grant for another session', async () => {
    const call = await callWith({});
    call.session.record.grants.push(
      { origin: BANK, level: 'act', tab: 'tab1' },
      { origin: SHOP, level: 'read' },
    );
    expect([
      levelsOf(call, BANK),
      levelsOf(call, BANK, 'tab2'),
      levelsOf(call, SHOP, 'tab2'),
    ]).toEqual([['read', 'act'], [], ['read']]);
    expect(levelsOf(newCall(call.stores, { name: 'other' }), SHOP)).toEqual([]);
  });

  test.each([{ kind: 'relay', token: 'guessed' }, { kind: 'panel' }, { kind: 'schedule' }])(
    'are not to be had by naming the session, as %j',
    async (caller) => {
      const call = await callWith({});
      call.session.record.grants.push({ origin: BANK, level: 'act' });
      const other = newCall(call.stores, { caller });
      expect(levelsOf(other, BANK)).toEqual([]);
      expect(newCall(call.stores, { caller }).session).toBe(other.session);
      expect(newCall(call.stores).session).toBe(call.session);
    },
  );

  test("the relay cannot reach the panel's session, with any token", async () => {
    const stores = await startStores();
    const { session } = newCall(stores, { caller: { kind: 'panel' } });
    for (const token of ['', undefined]) {
      expect(newCall(stores, { caller: { kind: 'relay', token } }).session).not.toBe(session);
    }
  });

  test('a shared tab allows no more than its ceiling, whatever the rule', async () => {
    const call = await callWith({ rules: [{ site: BANK, level: 'script' }] });
    const { record } = call.session.addTab({ name: 'tab1', id: 1, isShared: true });
    expect([levelsOf(call, BANK), levelsOf(call, BANK, 'tab2')]).toEqual([['read'], LEVELS]);
    record.ceiling = 'act';
    expect(levelsOf(call, BANK)).toEqual(['read', 'act']);
  });

  test('after a sensitive site, a granted one may not be visited unasked', async () => {
    const call = await callWith({
      rules: [
        { site: BANK, level: 'read', sensitive: true },
        { site: SHOP, level: 'act' },
      ],
    });
    const open = () => [BANK, SHOP].filter((origin) => mayVisit(call, origin, 'tab1'));
    expect(open()).toEqual([BANK, SHOP]);
    call.session.noteRead(BANK);
    expect(open()).toEqual([BANK]);
  });
});
