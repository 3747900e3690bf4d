import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { writeFile } from 'atomically';
import { findBrowser, installedMark } from '../../../bridge/launcher/find-browser.ts';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { shorten } from '../../../bridge/protocol/text.ts';
import type { ActionContext } from '../shared/action.ts';
import { requirePermit } from '../shared/permits.ts';
import { runProgram } from '../shared/run-program.ts';

/** Fetched when it is needed, so that nobody who has Chrome carries it. */
const INSTALL = ['--yes', '@puppeteer/browsers@2.13.2', 'install', 'chrome@stable'];

export async function installBrowser(
  context: ActionContext,
): Promise<{ installed: boolean; path: string }> {
  const { config } = context.session.settings;
  const { chromePath, channel } = config.helperBrowser ?? config;
  try {
    return { installed: false, path: findBrowser(chromePath, channel) };
  } catch (error) {
    if (chromePath || channel === 'msedge' || process.env.BROWSER_PATH) throw error;
  }
  const folder = dirname(installedMark());
  await requirePermit('install', `npx ${INSTALL.join(' ')}, about 190 MB, into ${folder}`, context);
  const { stdout, stderr } = await runProgram(
    'npx',
    [...INSTALL, '--path', folder],
    context.deadline - Date.now(),
    context.signal,
  );
  const [, path = ''] = /^chrome@\S+ (.+)$/m.exec(stdout) ?? [];
  if (!existsSync(path.trim())) {
    throw new BrowserError(
      'CAPABILITY_UNAVAILABLE',
      `The download failed: ${shorten(stderr.trim().slice(-400), 400)}`,
      { hint: 'Ask the user to install Chrome.' },
    );
  }
  await writeFile(installedMark(), path.trim());
  return { installed: true, path: path.trim() };
}
