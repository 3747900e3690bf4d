// The Recipes view, as a person uses it.
import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, assert, beforeAll } from 'vitest';
import { eventually, OwnChrome, showView } from './chrome.ts';
import { startDisplay } from './display.ts';
import { pairedHome } from './home.ts';
import { sharedScope } from './scope.ts';

/** A person does not click twice within this time, unless they mean a double-click. */
const BETWEEN_INPUTS_MS = 150;

export class RecipePanel {
  static async start(scope, home, options = {}) {
    const own = new RecipePanel();
    own.home = home;
    own.options = options;
    own.scope = scope;
    await own.#open(options);
    return own;
  }

  async #open(options) {
    const chrome = await OwnChrome.start(this.scope, this.home, options);
    await showView(this.use({ chrome, panel: await chrome.panel() }).panel, 'Recipes');
  }

  use({ chrome, panel }) {
    const view = panel.locator('#view-recipes');
    return Object.assign(this, { chrome, panel, view, context: panel.context() });
  }

  /** With the same profile. `isKilled` gives it no time to finish a write. */
  async restart({ isKilled = false } = {}) {
    if (isKilled) await this.chrome.kill();
    await this.chrome.close();
    await this.#open({ ...this.options, profile: this.chrome.profile });
  }

  button = (name) => this.view.getByRole('button', { name, exact: typeof name === 'string' });
  press = (name) => this.button(name).click();
  /** As they read, with each input in braces. */
  steps = () =>
    this.view.locator('.recipe-steps > li').evaluateAll((items) =>
      items.map((item) => {
        const copy = item.cloneNode(true);
        for (const each of copy.querySelectorAll('.number, .ticks, .loop-choices')) each.remove();
        for (const each of copy.querySelectorAll('var')) each.replaceWith(`{${each.textContent}}`);
        return copy.textContent.trim();
      }),
    );
  step = (text) =>
    this.view
      .locator('.recipe-steps > li')
      .filter({ has: this.panel.locator('.grow > span').first().filter({ hasText: text }) });
  lastRun = () => this.view.locator('.run').first();

  async showList() {
    await showView(this.panel, 'Recipes');
    if (await this.button('All recipes').isVisible()) await this.press('All recipes');
    await this.view.locator('.recipe-list').waitFor();
  }

  /** Opens a tab of the person's own, and starts to record in it. */
  async begin(url) {
    await this.showList();
    const page = await this.context.newPage();
    await page.goto(url);
    await page.bringToFront();
    await eventually(async () => {
      const [{ url: front }] = await this.panel.evaluate(
        'chrome.tabs.query({ active: true, currentWindow: true })',
      );
      assert(front === page.url());
    });
    await sleep(BETWEEN_INPUTS_MS);
    await this.press('Record');
    await this.view.getByRole('heading', { name: 'Recording' }).waitFor();
    return page;
  }

  async point(what, target) {
    await this.press(what);
    await this.view.locator('[aria-pressed=true]').waitFor();
    await target.click({ force: true });
    await this.view.locator('[aria-pressed=true]').waitFor({ state: 'detached' });
  }

  async finish({ hasCheck = true } = {}) {
    await sleep(BETWEEN_INPUTS_MS * 2);
    await this.press('Finish');
    const review = this.view.getByRole('heading', { name: 'Review the recipe' });
    if (!hasCheck) {
      await review.or(this.button('Finish with no check')).waitFor();
      if (!(await review.isVisible())) await this.press('Finish with no check');
    }
    await review.waitFor();
  }

  /** Leaves its review open. */
  async record(url, work, options = {}) {
    const page = await this.begin(url);
    await work(page);
    await this.finish(options);
    await page.close();
  }

  async importFile(content, name = 'recipe.json') {
    await this.showList();
    const buffer = Buffer.from(typeof content === 'string' ? content : JSON.stringify(content));
    await this.view
      .getByLabel('Import')
      .setInputFiles({ name, mimeType: 'application/json', buffer });
  }

  async fillIn(form, inputs) {
    for (const [name, value] of Object.entries(inputs)) {
      const field = form
        .locator('.field')
        .filter({ has: this.panel.getByText(name.replaceAll('_', ' '), { exact: true }) })
        .locator('input, textarea');
      await (typeof value === 'string' ? field.fill(value) : field.setInputFiles(value));
    }
  }

  /** Returns what the panel says of it. */
  async rehearse(inputs = {}) {
    await this.fillIn(this.view.getByRole('form', { name: 'Rehearsal' }), inputs);
    const before = await this.view.locator('.run-view').elementHandles();
    await this.press('Rehearse');
    for (const each of before) await each.waitForElementState('hidden');
    await this.view
      .locator('.run-view summary', { hasText: 'Receipt' })
      .waitFor({ timeout: 60_000 });
    await this.view.locator('progress').waitFor({ state: 'detached' });
    return this.view.locator('.run-view').innerText();
  }

  /** From its review to its own page. */
  async activate(name, inputs = {}) {
    await this.view.getByLabel('Name', { exact: true }).fill(name);
    const said = await this.rehearse(inputs);
    assert(said.includes('The rehearsal'), said);
    await this.press('Activate');
    await this.view.getByRole('heading', { name, exact: true }).waitFor();
    return said;
  }

  async add(recipe, inputs = {}) {
    await this.importFile(recipe);
    await this.activate(recipe.name, inputs);
  }

  async open(name) {
    await this.showList();
    await this.press(`Run or schedule ${name}`);
  }

  /** Resolves with the text of the run that `start` brings about, once that has ended. */
  async outcomeOf(start, timeout = 60_000) {
    const before = await this.#runs();
    await start();
    await eventually(async () => {
      const [latest] = await this.#runs();
      assert(
        latest &&
          latest.changedAt > (before[0]?.changedAt ?? 0) &&
          !/running|pausing/.test(latest.state),
        'It has not ended.',
      );
    }, timeout);
    await this.lastRun().getByRole('button', { name: 'Delete this run' }).waitFor();
    await sleep(BETWEEN_INPUTS_MS);
    return this.lastRun().innerText();
  }

  async #runs() {
    const runs = await this.stored('run:');
    return runs
      .filter(({ kind }) => kind !== 'rehearsal')
      .sort((a, b) => b.changedAt - a.changedAt);
  }

  async run(inputs = {}) {
    const form = this.view.getByRole('form', { name: 'Run', exact: true });
    await this.fillIn(form, inputs);
    assert(await form.evaluate((each) => each.checkValidity()), await form.innerText());
    return this.outcomeOf(() => this.press('Run'));
  }

  chooseTable(name, content) {
    const file = { name, mimeType: 'application/octet-stream', buffer: Buffer.from(content) };
    return this.view.locator('.drop-zone input').setInputFiles(file);
  }

  /** With the standing rule that it needs. */
  async schedule(choose = async () => undefined) {
    await this.press('Add a schedule');
    const form = this.view.getByRole('form', { name: 'Schedule' });
    await choose(form);
    if (await this.button('Add that rule').isVisible()) await this.press('Add that rule');
    await this.press('Save the schedule');
    await form.waitFor({ state: 'detached' });
  }

  /** The records of the extension's database. `change` is given each, and what it returns is stored. */
  stored(prefix, change = undefined) {
    return this.panel.evaluate(`(async () => {
      const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const database = await done(indexedDB.open('dsh-chrome-agent'));
      const store = database.transaction('records', 'readwrite').objectStore('records');
      const range = IDBKeyRange.bound('${prefix}', '${prefix}\\uffff');
      const [keys, values] = await Promise.all([done(store.getAllKeys(range)), done(store.getAll(range))]);
      if (${change !== undefined}) await Promise.all(values.map((value, at) => done(store.put((${change})(value), keys[at]))));
      database.close();
      return values;
    })()`);
  }

  /** The text of the file that the button saves. */
  async saved(button) {
    const latest = () =>
      this.panel.evaluate("chrome.downloads.search({ orderBy: ['-startTime'], limit: 1 })");
    const [before] = await latest();
    await button.click();
    return eventually(async () => {
      const [{ id, state, filename }] = await latest();
      assert(id !== before?.id && state === 'complete');
      return readFile(filename, 'utf8');
    });
  }

  async exported(name) {
    await this.showList();
    const card = this.view.locator('.recipe', { hasText: name });
    await card.locator('summary').first().click();
    return this.saved(card.getByRole('button', { name: 'Export' }));
  }

  /** Chrome does not tell what a notification says, so this notes each as the worker makes it. */
  async watchNotifications() {
    await this.chrome.inWorker(`{
      const create = chrome.notifications.create.bind(chrome.notifications);
      globalThis.shown = [];
      chrome.notifications.create = (id, options, ...rest) => (shown.push({ id, ...options }), create(id, options, ...rest));
    }`);
    return async () =>
      (await this.chrome.inWorker('shown.splice(0)'))
        .filter(({ id }) => id.startsWith('run:'))
        .map(({ message }) => message);
  }

  tabsOn = async (origin) =>
    (await this.chrome.targets('page')).filter(({ url }) => url.startsWith(origin)).length;
}

/** For a file's tests: a headed Chrome with no agent and no DSH. */
export function recipesInChrome() {
  const scope = sharedScope();
  const stage = {};
  beforeAll(async () => {
    const [home, display] = await Promise.all([pairedHome(scope), startDisplay(scope)]);
    stage.own = await RecipePanel.start(scope, home, { display });
  });
  // A test that fails as it records must not take the others with it.
  afterEach(async () => {
    if (!(await stage.own.button('Finish').isVisible())) return;
    await stage.own.press('Discard');
    await stage.own.press('Delete');
  });
  return stage;
}

/** Gives files to the picker that the click opens, as the system's own dialog would. */
export async function pickFiles(page, target, files) {
  const session = await page.context().newCDPSession(page);
  await session.send('Page.enable');
  await session.send('Page.setInterceptFileChooserDialog', { enabled: true });
  const opening = new Promise((resolve) => session.once('Page.fileChooserOpened', resolve));
  await target.click();
  await session.send('DOM.setFileInputFiles', {
    files,
    backendNodeId: (await opening).backendNodeId,
  });
  await session.detach();
}
