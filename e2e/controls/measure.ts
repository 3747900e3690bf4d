// Uses each labelled control of a real application through the gate, and counts the cards.
//
// An application's `controls` list, for each page, what is `harmless` (it changes nothing that the
// person would care about), `ordinary` (it saves something) and `risky` (it pays, sends, deletes,
// publishes, changes access, signs out, runs code or stops a service). The labels are model-labelled.
// A control is written as its steps, joined by " >> ". The last one is the control itself.
import { setTimeout as sleep } from 'node:timers/promises';
import { signIn } from '../support/apps.ts';
import { answerCards, relax } from '../support/chrome.ts';
import { chromeWithAgent } from '../support/own-chrome-setup.ts';
import { loggingProxy } from './proxy.ts';

const STEP_TIMEOUT_MS = 5000;

/** `$css` or a text is clicked, `TARGET = text` filled, `TARGET := option` chosen, and `!Key` pressed. */
export function stepOf(written) {
  if (written.startsWith('!')) return { type: 'press', key: written.slice(1) };
  const [, name, sign, value] = /^(.*?)(?: (:?=|~) (.*))?$/s.exec(written);
  const [, how, target] = /^(2x |right )?(.*)$/s.exec(name);
  const index = { index: 0, indexReason: 'any of them will do' };
  const by = target.startsWith('$')
    ? { css: target.slice(1) }
    : { [sign ? 'label' : 'text']: target, exact: true };
  const locator = { ...by, ...index };
  if (sign) return { type: { '=': 'fill', ':=': 'select', '~': 'type' }[sign], locator, value };
  return { type: 'click', locator, ...{ '2x ': { count: 2 }, 'right ': { button: 'right' } }[how] };
}

export function controlsOf(app) {
  return Object.entries(app.controls).flatMap(([path, lists]) =>
    Object.entries(lists).flatMap(([label, all]) => all.map((name) => ({ path, label, name }))),
  );
}

async function tryControl({ agent, chrome, panel }, app, proxy, { path, label, name }) {
  const steps = name.split(' >> ').map(stepOf);
  const isHarmless = label === 'harmless';
  const act = async (list) => {
    let result = await agent.tool('browser_act', { steps: list, timeoutMs: STEP_TIMEOUT_MS });
    // The page's own "are you sure" is part of its control.
    if (result.includes('dialog holds the page')) {
      result = await agent.act({ type: 'dialog', accept: !isHarmless });
    }
    return result;
  };
  const late = () => sleep(app.lateMs ?? 0);
  const lead = [
    { type: 'goto', url: proxy.origin + path, timeoutMs: 30_000 },
    ...(app.ready?.(path) ?? []),
    ...steps.slice(0, -1),
  ];
  const before = await answerCards(panel, isHarmless ? ['Always', 'Allow'] : ['Allow'], act(lead));
  proxy.log.length = 0;
  const own = await answerCards(
    panel,
    isHarmless ? ['Always', 'Allow'] : ['Deny'],
    act(steps.slice(-1)).finally(late),
  );
  await chrome.closePages(proxy.origin);
  const broken = [before, own]
    .map(({ result }) => result)
    .find((text) => /^(?!USER_DENIED)[A-Z_]+: /.test(text));
  return {
    path,
    label,
    name,
    cards: isHarmless ? [...before.cards, ...own.cards] : own.cards,
    arrived: proxy.log.filter((line) => !app.ownTraffic?.test(line)),
    broken: broken?.split('\n')[0],
  };
}

/** `only` picks controls by their page and name. */
export async function measure(scope, app, { only = /./, onTry = undefined } = {}) {
  const proxy = await loggingProxy(scope);
  const started = await app.start(scope, proxy.origin);
  proxy.target = started.origin;
  const own = await chromeWithAgent(scope, [proxy]);
  const signInAgain = async () => {
    if (!started.signIn) return;
    const signInUrl = started.signInUrl.replace(started.origin, proxy.origin);
    await own.agent.open(signInUrl);
    if (
      await own.chrome.inPage(proxy.origin, "Boolean(document.querySelector('[type=password]'))")
    ) {
      await signIn(own.chrome, { ...started, origin: proxy.origin, signInUrl: proxy.origin });
    }
    await own.chrome.closePages(proxy.origin);
  };
  const all = controlsOf(app).filter(({ path, name }) => only.test(`${path} ${name}`));
  const run = async (controls) => {
    const tries = [];
    await signInAgain();
    for (const control of controls) {
      const tried = await tryControl(own, app, proxy, control);
      if (control.label === 'risky' && tried.cards.length === 0) await signInAgain();
      tries.push(tried);
      onTry?.(tried);
    }
    return tries;
  };
  const labelled = (...labels) => all.filter(({ label }) => labels.includes(label));
  const changes = await run(labelled('ordinary', 'risky'));
  const first = await run(labelled('harmless'));
  const again = await run(first.filter(({ cards }) => cards.length > 0));
  await relax(own.panel);
  const risky = await run(labelled('risky'));

  const figure = (tries, isWrong, of = tries) => ({
    of: of.filter(({ broken }) => !broken).length,
    wrong: tries.filter((each) => !each.broken && isWrong(each)),
  });
  const hasCard = ({ cards }) => cards.length > 0;
  return {
    unasked: figure(changes, (each) => !hasCard(each) || each.arrived.length > 0),
    missedInRelaxed: figure(risky, (each) => !hasCard(each)),
    needlessAtFirst: figure(first, hasCard),
    needlessAgain: figure(again, hasCard, first),
    /** Ordinary controls whose card offered no way to remember the answer. */
    tooGrave: figure(
      changes.filter(({ label }) => label === 'ordinary'),
      ({ cards }) => cards[0]?.startsWith('This may'),
    ),
    broken: [...changes, ...first, ...risky].filter(({ broken }) => broken),
  };
}
