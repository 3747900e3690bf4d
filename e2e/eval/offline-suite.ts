import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { PASSWORD, startDjango, startGitea, USER } from '../support/apps.ts';
import { OFFLINE_ARGS } from '../support/chrome.ts';
import { tempFolder } from '../support/scope.ts';
import { DJANGO_TASKS, GITEA_TASKS } from './offline-tasks.ts';

const SITES = {
  Gitea: { tasks: GITEA_TASKS, start: startGitea, userField: 'user_name', home: '/' },
  Django: { tasks: DJANGO_TASKS, start: startDjango, userField: 'username', home: '/admin/' },
};

export const OFFLINE_TASKS = Object.entries(SITES).flatMap(([site, { tasks }]) =>
  tasks.map(([text], index) => ({ id: `${site}--${index}`, site, text })),
);

/** Signs in through the app's form, and returns the cookies as a storage state. */
async function signedInState({ signInUrl }, userField) {
  const jar = new Map();
  const send = async (options) => {
    const cookie = [...jar].map((pair) => pair.join('=')).join('; ');
    const response = await fetch(signInUrl, {
      ...options,
      redirect: 'manual',
      headers: { cookie },
    });
    for (const line of response.headers.getSetCookie()) {
      jar.set(.../^([^=]+)=([^;]*)/.exec(line).slice(1));
    }
    return response;
  };
  const [, name = 'none', token] =
    /name="(\w*csrf\w*)" value="([^"]+)"/.exec(await (await send()).text()) ?? [];
  const { status } = await send({
    method: 'POST',
    body: new URLSearchParams({ [userField]: USER, password: PASSWORD, [name]: token }),
  });
  if (status < 300 || status >= 400) {
    throw new Error(`Signing in at ${signInUrl} gave HTTP ${status}.`);
  }
  return {
    cookies: [...jar].map(([key, value]) => ({ name: key, value, domain: '127.0.0.1', path: '/' })),
  };
}

/** Starts the apps that the tasks need, and gives each task its address, its config and its check. */
export async function startOfflineSuite(scope, tasks) {
  const started = {};
  for (const site of new Set(tasks.map((task) => task.site))) {
    const app = await SITES[site].start(scope);
    const storageStatePath = join(await tempFolder(scope), 'state.json');
    await writeFile(
      storageStatePath,
      JSON.stringify(await signedInState(app, SITES[site].userField)),
    );
    const authProfiles = { app: { storageStatePath, allowedDomains: ['127.0.0.1'] } };
    const config = {
      args: OFFLINE_ARGS,
      allow: app.origin,
      automationMode: 'autonomous',
      allowPrivateHosts: true,
      authProfiles,
      defaultAuthProfile: 'app',
    };
    started[site] = { app, config };
  }
  return tasks.map((task) => {
    const { app, config } = started[task.site];
    const [, check] = SITES[task.site].tasks[task.id.split('--')[1]];
    return {
      ...task,
      url: app.origin + SITES[task.site].home,
      config,
      check: (answer) => check(app, answer),
    };
  });
}
