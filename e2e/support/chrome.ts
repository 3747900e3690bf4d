import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from 'playwright-core';
import { assert } from 'vitest';
import { BrowserProcess } from '../../bridge/launcher/browser-process.ts';
import { findBrowser } from '../../bridge/launcher/find-browser.ts';
import { writePreferences } from '../../bridge/launcher/launch.ts';
import { EXTENSION_ID, EXTENSION_ORIGIN } from '../../bridge/protocol/installation.ts';
import { PANEL_PAGE } from '../../extension/messages/panel.ts';
import { clickButton, evaluateIn, heapSize } from './devtools.ts';
import { tempFolder } from './scope.ts';

export const OFFLINE_ARGS = [
  '--disable-background-networking',
  '--no-proxy-server',
  '--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  // Preloading the address bar's popup is over half of the work of starting Chrome.
  '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI',
];
const BLANK = 'about:blank';
export const PANEL_URL = `${EXTENSION_ORIGIN}/${PANEL_PAGE}`;

/** Tries until the check stops throwing. The benchmark uses it too, outside any test runner. */
export async function eventually(check, timeoutMs = 20_000) {
  const end = Date.now() + timeoutMs;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
      await sleep(50);
    }
  }
}

/**
 * Stands for the person's own Chrome: it loads the staged extension, and has none of Playwright's
 * flags. Nothing is attached to it until `panel()` or `context()` is called.
 */
export class OwnChrome {
  #process;
  #connections = [];

  static async start(
    scope,
    home,
    { profile = undefined, display = undefined, url = BLANK, args = [] } = {},
  ) {
    const chrome = new OwnChrome();
    chrome.profile = profile ?? (await tempFolder(scope));
    chrome.downloads = join(chrome.profile, 'Downloads');
    if (!profile) await writePreferences(chrome.profile, chrome.downloads);
    const portFile = join(chrome.profile, 'DevToolsActivePort');
    await rm(portFile, { force: true });
    chrome.#process = new BrowserProcess(findBrowser(), [
      ...OFFLINE_ARGS,
      ...(display ? display.browserArgs : ['--headless']),
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      `--user-data-dir=${chrome.profile}`,
      '--enable-unsafe-extension-debugging',
      '--remote-debugging-port=0',
      '--no-first-run',
      '--password-store=basic',
      '--use-mock-keychain',
      '--window-size=1280,900',
      '--lang=en-US',
      ...args,
      // Chrome can lose a navigation that is under way while an extension is installed.
      home ? BLANK : url,
    ]);
    scope.defer(() => chrome.close());
    if (home) await chrome.loadExtension(home.extension);
    chrome.port = parseInt(await eventually(() => readFile(portFile, 'utf8')));
    if (home && url !== BLANK) await chrome.inPage(BLANK, `location = ${JSON.stringify(url)}`);
    return chrome;
  }

  loadExtension(path) {
    return this.#process.send('Extensions.loadUnpacked', { path });
  }

  async targets(type) {
    const { targetInfos } = await this.#process.send('Target.getTargets', { filter: [{ type }] });
    return targetInfos;
  }

  async #target(type, urlStart) {
    return eventually(async () => {
      const target = (await this.targets(type)).find(({ url }) => url.startsWith(urlStart));
      if (!target) throw new Error(`No ${type} is at ${urlStart}.`);
      return `ws://127.0.0.1:${this.port}/devtools/page/${target.targetId}`;
    });
  }

  /** Attaches only for as long as the expression takes. */
  async inWorker(expression) {
    return evaluateIn(await this.#target('service_worker', EXTENSION_ORIGIN), expression);
  }

  async inPage(urlStart, expression) {
    return evaluateIn(await this.#target('page', urlStart), expression);
  }

  /** Bytes that the worker and a page hold, after a collection. */
  async heapSizes(urlStart) {
    const targets = [
      this.#target('service_worker', EXTENSION_ORIGIN),
      this.#target('page', urlStart),
    ];
    return Promise.all(targets.map(async (target) => heapSize(await target)));
  }

  panelSocket() {
    return this.#target('page', PANEL_URL);
  }

  /** Found without a visit: a worker that is going away never answers one. */
  async workerId() {
    const workers = await this.targets('service_worker');
    return workers.find(({ url }) => url.startsWith(EXTENSION_ORIGIN))?.targetId;
  }

  async stopWorker() {
    await this.#process.send('Target.closeTarget', { targetId: await this.workerId() });
  }

  async detachDebugger(url) {
    await this.inWorker(
      `chrome.tabs.query({ url: '${url}' }).then(([{ id }]) => chrome.debugger.detach({ tabId: id }))`,
    );
  }

  /** With no "Leave site?". */
  async closePages(urlStart) {
    const pages = async () =>
      (await this.targets('page')).filter(({ url }) => url.startsWith(urlStart));
    for (const { targetId } of await pages()) {
      await this.#process.send('Target.closeTarget', { targetId });
    }
    await eventually(async () => assert((await pages()).length === 0));
  }

  async #isPanelOpen() {
    return (await this.targets('page')).some(({ url }) => url === PANEL_URL);
  }

  async shutPanel() {
    await this.inPage(PANEL_URL, 'void setTimeout(close)');
    await eventually(async () => assert(!(await this.#isPanelOpen()), 'The panel is still open.'));
  }

  /** Whoever loads an unpacked extension has this on. Without it Chrome drops one that reloads. */
  async turnOnDeveloperMode() {
    await this.#process.send('Target.createTarget', { url: 'chrome://extensions' });
    const change = 'chrome.developerPrivate.updateProfileConfiguration({ inDeveloperMode: true })';
    await eventually(() => this.inPage('chrome://extensions', change));
  }

  /** It opens the real side panel. */
  async clickToolbarButton() {
    const isReady = 'chrome.sidePanel.getPanelBehavior().then((b) => b.openPanelOnActionClick)';
    await eventually(async () => {
      if (!(await this.inWorker(isReady))) throw new Error('The worker is still starting.');
    });
    const [{ targetId }] = await this.targets('tab');
    await this.#process.send('Extensions.triggerAction', { id: EXTENSION_ID, targetId });
  }

  /** Answers a card with no Playwright attached. */
  async answerInPanel(button) {
    // The toolbar's button would shut an open panel.
    if (!(await this.#isPanelOpen())) await this.clickToolbarButton();
    await eventually(async () => clickButton(await this.panelSocket(), button));
  }

  async context() {
    const endpoint = `http://127.0.0.1:${this.port}`;
    const browser = await chromium.connectOverCDP(endpoint, { noDefaults: true });
    this.#connections.push(browser);
    const [context] = browser.contexts();
    // Playwright would otherwise dismiss each dialog before the extension sees it.
    context.on('dialog', () => undefined);
    context.setDefaultTimeout(20_000);
    return context;
  }

  /** Opens the side panel. Playwright sees it only from a connection made afterwards. */
  async panel() {
    await this.clickToolbarButton();
    await this.panelSocket();
    const panel = (await this.context()).pages().find((page) => page.url() === PANEL_URL);
    await panel.getByRole('status').waitFor();
    return panel;
  }

  async disconnect() {
    for (const browser of this.#connections.splice(0)) await browser.close();
  }

  async kill() {
    const { processInfo } = await this.#process.send('SystemInfo.getProcessInfo');
    process.kill(processInfo.find(({ type }) => type === 'browser').id, 'SIGKILL');
  }

  async close() {
    await this.disconnect();
    await this.#process.close();
  }
}

export const cardsIn = (panel) => panel.getByRole('article');

export async function answerCard(panel, button) {
  const card = await cardsIn(panel).first().elementHandle();
  await cardsIn(panel).first().getByRole('button', { name: button, exact: true }).click();
  await card.waitForElementState('hidden');
}

/** Answers each card that comes while the work runs, with the first of the buttons that it has, and returns what they said. */
export async function answerCards(panel, buttons, work) {
  const cards = [];
  let isOver = false;
  const result = work.finally(() => (isOver = true));
  while (!isOver || (await cardsIn(panel).count()) > 0) {
    const [text] = await cardsIn(panel).allInnerTexts();
    if (!text) {
      await Promise.race([sleep(40), result]);
      continue;
    }
    cards.push(text.split('\n').filter(Boolean).slice(1, 7).join(' | ').slice(0, 240));
    const offered = await cardsIn(panel).first().getByRole('button').allInnerTexts();
    await answerCard(panel, buttons.find((each) => offered.includes(each)) ?? 'Deny');
  }
  return { cards, result: await result };
}

export const showView = (panel, name) => panel.getByRole('tab', { name }).click();

/** Goes back afterwards to the view that was shown. */
export async function inView(panel, name, work) {
  const before = await panel.getByRole('tab', { selected: true }).innerText();
  await showView(panel, name);
  const result = await work();
  await showView(panel, before);
  return result;
}

export async function setMode(panel, mode) {
  await inView(panel, 'Settings', () =>
    panel.getByRole('radio', { name: new RegExp(`^${mode}`, 'i') }).click(),
  );
  await eventually(async () => {
    const { access } = await panel.evaluate("chrome.storage.local.get('access')");
    assert(access.mode === mode);
  });
}

/** For tests whose pages post only so that their server can tell what an action did. */
export const relax = (panel) => setMode(panel, 'relaxed');

export const addRule = (panel, site, level) =>
  inView(panel, 'Sites', () => enterRule(panel, site, level));

async function enterRule(panel, site, level) {
  const picker = panel.getByLabel(`Level of ${site}`, { exact: true });
  if (await picker.isVisible()) await picker.selectOption(level);
  else {
    const form = panel.getByRole('form', { name: 'Add a site' });
    await form.getByRole('textbox').fill(site);
    await form.getByRole('combobox').selectOption(level);
    await form.getByRole('button').click();
    const apply = panel.getByRole('button', { name: 'Apply' });
    if (await apply.isVisible()) await apply.click();
  }
  // The picker shows a choice before the worker has taken it.
  await eventually(async () => {
    const { access } = await panel.evaluate("chrome.storage.local.get('access')");
    assert(access.rules.some((rule) => rule.site === site && rule.level === level));
  });
  await panel.waitForFunction(
    ([name, value]) =>
      [...document.querySelectorAll('li')].some(
        (row) =>
          row.firstChild.textContent === name && row.querySelector('select')?.value === value,
      ),
    [site, level],
  );
}
