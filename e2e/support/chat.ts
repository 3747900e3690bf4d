import { readFile, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { afterEach, beforeAll, expect } from 'vitest';
import { scriptedModelEnv } from '../../plugin/cli/demo/scripted-model.ts';
import { OwnChrome, showView } from './chrome.ts';
import { startDisplay } from './display.ts';
import { installPlugin, startWeb } from './dsh.ts';
import { pairedHome } from './home.ts';
import { sharedScope, tempFolder, thisTest } from './scope.ts';
import { serveSite } from './site.ts';
import { serveSteeredModel } from './steered-model.ts';

/** A home folder for the downloads, and in the place of the system's opener one that notes its path. */
async function standInUser(scope) {
  const folder = await tempFolder(scope);
  const notes = join(folder, 'opened');
  await writeFile(notes, '');
  for (const name of ['xdg-open', 'open']) {
    await writeFile(join(folder, name), `#!/bin/sh\necho "$1" >> '${notes}'\n`, { mode: 0o755 });
  }
  return {
    env: { HOME: folder, USERPROFILE: folder, PATH: folder + delimiter + process.env.PATH },
    opened: async () => (await readFile(notes, 'utf8')).split('\n').filter(Boolean),
  };
}

/** A headed Chrome with its real side panel open, and the real DSH with a model that the test speaks for. */
export function chatInChrome({ prepare = undefined, startsDsh = true } = {}) {
  const scope = sharedScope();
  const stage = {
    async startDsh(env = {}, config = undefined) {
      stage.dsh = await startWeb(scope, stage.home, {
        config,
        env: { ...scriptedModelEnv(stage.model), ...stage.user.env, ...env },
      });
    },
    opened: () => stage.user.opened(),
    field: () => stage.panel.locator('textarea'),
    log: () => stage.panel.getByRole('log'),
    button: (name) => stage.panel.getByRole('button', { name, exact: true }),
    press: (name) => stage.button(name).click(),
    async send(text) {
      await stage.field().fill(text);
      await stage.field().press('Enter');
    },
    /** Resolves with the model's turn. */
    async ask(text) {
      await stage.send(text);
      return stage.model.next();
    },
    idle: () => stage.panel.locator('.composer .stop').waitFor({ state: 'detached' }),
    async finish(turn, text = 'Finished.') {
      turn.say(text);
      await stage.idle();
    },
    async newChat() {
      await showView(stage.panel, 'Chat');
      await stage.press('New chat');
      await stage.panel.locator('.suggestions').waitFor();
    },
    /** A tab of the person's own, in front, on a site of its own. */
    async visit(html, routes = {}) {
      const site = await serveSite(thisTest, 'a.test', { '/': html, ...routes });
      const page = await stage.panel.context().newPage();
      thisTest.defer(() => page.close());
      await page.goto(site.origin);
      await expect
        .poll(() => stage.panel.locator('.chip').getAttribute('title'))
        .toContain(site.origin);
      return { site, page };
    },
  };
  beforeAll(async () => {
    stage.home = await pairedHome(scope);
    stage.user = await standInUser(scope);
    await prepare?.(stage.home);
    [stage.model, stage.display] = await Promise.all([
      serveSteeredModel(scope),
      startDisplay(scope),
    ]);
    [stage.chrome] = await Promise.all([
      OwnChrome.start(scope, stage.home, { display: stage.display }),
      installPlugin(stage.home, 'web').then(() => startsDsh && stage.startDsh()),
    ]);
    stage.panel = await stage.chrome.panel();
  });
  afterEach(() => expect(stage.model.waiting.splice(0).map(({ news }) => news)).toEqual([]));
  return stage;
}
