// Real applications, as `scripts/apps.js` fetches them, each started on a port of its own.
import {
  appendFile,
  chmod,
  chown,
  copyFile,
  mkdir,
  mkdtemp,
  readdir,
  rm,
  writeFile,
} from 'node:fs/promises';
import { tmpdir, userInfo } from 'node:os';
import { delimiter, join } from 'node:path';
import { PACKAGE_ROOT } from '../../bridge/package-info.ts';
import { eventually } from './chrome.ts';
import { freePort } from './home.ts';
import { filesIn } from './packages.ts';
import { mustRun, start } from './processes.ts';
import { tempFolder } from './scope.ts';
import { serveSite } from './site.ts';

export const APPS = join(PACKAGE_ROOT, '.cache', 'apps');
const DEBIAN = join(APPS, 'debian', 'usr');
export const [USER, PASSWORD] = ['demo', 'demo-password-1'];
/** MediaWiki refuses one that holds the user's name. */
export const WIKI_PASSWORD = 'a-wiki-secret-71';
const NOBODY = { username: 'nobody', uid: 65_534, gid: 65_534 };

async function serve(scope, origin, ...command) {
  const server = start(...command);
  // Its data is thrown away, and Gitea's own orderly shutdown can hang.
  scope.defer(() => server.stop('SIGKILL'));
  await eventually(() => fetch(origin), 90_000);
}

/** Signs a tab in that shows the app's form, as the person would have done. */
const signInScript = (
  userField,
  password = PASSWORD,
) => `document.querySelector('[name=${userField}]').value = '${USER}';
  document.querySelector('[type=password]').value = '${password}';
  document.querySelector('[type=password]').form.submit()`;

/** With the private repository demo/shop, which has labels and 30 issues. */
export async function startGitea(scope, publicOrigin = undefined) {
  // Gitea refuses to run as root, and another user may not be able to reach the checkout.
  const { username, uid, gid } = userInfo().uid === 0 ? NOBODY : userInfo();
  const cwd = await mkdtemp(join(tmpdir(), 'gitea-'));
  scope.defer(() => rm(cwd, { recursive: true, force: true, maxRetries: 10 }));
  const [program, config, port] = [join(cwd, 'gitea'), join(cwd, 'app.ini'), await freePort()];
  const origin = `http://127.0.0.1:${port}`;
  await copyFile(join(APPS, 'gitea', 'bin', 'gitea'), program);
  await chmod(program, 0o755);
  await mkdir(join(cwd, 'data'));
  await writeFile(
    config,
    `RUN_USER=${username}
    [server]
    HTTP_ADDR=127.0.0.1
    HTTP_PORT=${port}
    ROOT_URL=${publicOrigin ?? origin}/
    DISABLE_SSH=true
    OFFLINE_MODE=true
    [database]
    DB_TYPE=sqlite3
    [security]
    INSTALL_LOCK=true
    [cron.update_checker]
    ENABLED=false`,
  );
  for (const path of [cwd, config, join(cwd, 'data')]) await chown(path, uid, gid);
  const options = { cwd, uid, gid, env: { GITEA_WORK_DIR: cwd, HOME: cwd, USER: username } };
  const gitea = (line) => [program, ['--config', config, ...line.split(' ')], options];
  await mustRun(...gitea('migrate'));
  const account = `--username ${USER} --password ${PASSWORD} --email demo@example.test`;
  await mustRun(...gitea(`admin user create --admin ${account} --must-change-password=false`));
  const { stdout } = await mustRun(
    ...gitea(`admin user generate-access-token -u ${USER} --scopes all --raw`),
  );
  await serve(scope, origin, ...gitea('web'));

  const api = async (path, body = undefined, method = body ? 'POST' : 'GET') => {
    const response = await fetch(`${origin}/api/v1${path}`, {
      method,
      headers: { authorization: `token ${stdout.trim()}`, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  };
  await api('/user/repos', {
    name: 'shop',
    private: true,
    auto_init: true,
    readme: 'Default',
    issue_labels: 'Default',
  });
  for (let step = 1; step <= 30; step += 1) {
    const issue = {
      title: `Checkout fails on step ${step}`,
      body: 'It stops.',
      labels: [(step % 5) + 1],
    };
    await api('/repos/demo/shop/issues', issue);
  }
  return { origin, api, signInUrl: `${origin}/user/login`, signIn: signInScript('user_name') };
}

/** The admin site, with 150 users. */
/** With `store`, it has an application of that name, made of its `models` and `admin`, and filled by its `seed`. */
export async function startDjango(scope, { store = undefined } = {}) {
  const [cwd, port] = [await tempFolder(scope), await freePort()];
  const origin = `http://127.0.0.1:${port}`;
  const env = { PYTHONPATH: join(DEBIAN, 'lib', 'python3', 'dist-packages') };
  const python = (...args) => ['python3', args, { cwd, env }];
  const shell = async (code) => {
    const script = `from django.contrib.auth.models import User\n${store ? 'from store.models import *' : ''}\n${code}`;
    return (await mustRun(...python('manage.py', 'shell', '-c', script))).stdout.trim();
  };
  await mustRun(...python('-m', 'django', 'startproject', 'shop', '.'));
  if (store) {
    await mkdir(join(cwd, 'store'));
    for (const [name, code] of Object.entries({
      __init__: '',
      models: store.models,
      admin: store.admin,
    })) {
      await writeFile(join(cwd, 'store', `${name}.py`), code);
    }
    await appendFile(join(cwd, 'shop', 'settings.py'), "\nINSTALLED_APPS += ['store']\n");
  }
  await mustRun(...python('manage.py', 'migrate', '--run-syncdb'));
  if (store) await shell(store.seed);
  await shell(`User.objects.create_superuser('${USER}', '', '${PASSWORD}')
User.objects.bulk_create(User(username=f'user{n:03}', email=f'u{n}@example.test') for n in range(150))`);
  await serve(
    scope,
    origin,
    ...python('manage.py', 'runserver', '--noreload', `127.0.0.1:${port}`),
  );
  return { origin, shell, signInUrl: `${origin}/admin/login/`, signIn: signInScript('username') };
}

/** JupyterLab, with a notebook and two text files, and with no sign-in. */
export async function startJupyter(scope) {
  const [home, port] = [await tempFolder(scope), await freePort()];
  const [cwd, origin, bin] = [
    join(home, 'work'),
    `http://127.0.0.1:${port}`,
    join(APPS, 'jupyter', 'bin'),
  ];
  await mkdir(join(cwd, 'data'), { recursive: true });
  const cell = (source) => ({
    cell_type: 'code',
    id: source.replace(/\W/g, ''),
    metadata: {},
    execution_count: null,
    outputs: [],
    source,
  });
  const metadata = {
    kernelspec: { name: 'python3', display_name: 'Python 3', language: 'python' },
  };
  await writeFile(
    join(cwd, 'sums.ipynb'),
    JSON.stringify({
      nbformat: 4,
      nbformat_minor: 5,
      metadata,
      cells: ['1 + 1', '2 + 2'].map(cell),
    }),
  );
  for (const name of ['notes.txt', 'old.txt']) await writeFile(join(cwd, name), 'Some notes\n');
  const flags = `--allow-root --no-browser --ip=127.0.0.1 --port=${port} --IdentityProvider.token= --LabApp.extension_manager=readonly
    --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate --LabApp.news_url=`;
  const env = {
    HOME: home,
    PATH: [bin, process.env.PATH].join(delimiter),
    JUPYTER_DATA_DIR: home,
    JUPYTER_CONFIG_DIR: home,
  };
  await serve(scope, origin, join(bin, 'jupyter-lab'), flags.split(/\s+/), { cwd, env });
  return { origin };
}

/** Node-RED's editor, with one flow that is deployed, and with no sign-in. */
export async function startNodeRed(scope) {
  const [cwd, port] = [await tempFolder(scope), await freePort()];
  const flows = [
    { id: 'f1', type: 'tab', label: 'Orders' },
    {
      id: 'n1',
      z: 'f1',
      type: 'inject',
      name: 'Tick',
      payloadType: 'date',
      x: 120,
      y: 80,
      wires: [['n2']],
    },
    { id: 'n2', z: 'f1', type: 'debug', name: 'Show', active: true, x: 300, y: 80, wires: [] },
  ];
  const settings = {
    uiHost: '127.0.0.1',
    uiPort: port,
    flowFile: 'flows.json',
    telemetry: { enabled: false },
    runtimeState: { enabled: true, ui: true },
    editorTheme: { tours: false, palette: { catalogues: [] } },
  };
  await writeFile(join(cwd, 'flows.json'), JSON.stringify(flows));
  await writeFile(join(cwd, 'settings.js'), `module.exports = ${JSON.stringify(settings)}`);
  const [origin, program] = [
    `http://127.0.0.1:${port}`,
    join(APPS, 'node-red', 'node_modules', 'node-red', 'red.js'),
  ];
  await serve(scope, origin, process.execPath, [program, '--userDir', cwd], { cwd });
  return { origin };
}

/** MediaWiki, by default in Russian, with a second user and a few pages. */
export async function startMediaWiki(scope, publicOrigin = undefined, language = 'ru') {
  const [data, port] = [await tempFolder(scope), await freePort()];
  const [origin, cwd] = [
    `http://127.0.0.1:${port}`,
    join(APPS, 'mediawiki', 'usr', 'share', 'mediawiki'),
  ];
  const config = join(data, 'LocalSettings.php');
  const options = { cwd, env: { MW_CONFIG_FILE: config } };
  const maintain = (script, ...args) =>
    mustRun('php', [join('maintenance', `${script}.php`), ...args], options);
  const flags = `--dbtype=sqlite --lang=${language} --scriptpath= --server=${publicOrigin ?? origin} --pass=${WIKI_PASSWORD} --skins=Vector`;
  await maintain(
    'install',
    ...flags.split(' '),
    `--dbpath=${data}`,
    `--confpath=${data}`,
    'Лавка',
    USER,
  );
  await appendFile(
    config,
    `$wgCacheDirectory = ${JSON.stringify(data)}; $wgEnableEmail = false; $wgPingback = false;`,
  );
  await maintain('createAndPromote', 'Guest', WIKI_PASSWORD);
  for (const [index, text] of ['Чай. См. [[Кофе]].', 'Чай и сахар. См. [[Кофе]].'].entries()) {
    const files = ['Чай', 'Кофе', 'Сок'].map((title) => join(data, `${title}.txt`));
    for (const file of files) await writeFile(file, text);
    await maintain(
      'importTextFiles',
      '--overwrite',
      '--rc',
      `--user=${index === 0 ? USER : 'Guest'}`,
      ...files,
    );
  }
  await serve(
    scope,
    `${origin}/api.php`,
    'php',
    ['-d', 'opcache.enable_cli=1', '-S', `127.0.0.1:${port}`],
    options,
  );
  return {
    origin,
    signInUrl: `${origin}/index.php?title=Special:UserLogin`,
    signIn: signInScript('wpName', WIKI_PASSWORD),
  };
}

export async function servePythonDocs(scope) {
  const docs = join(DEBIAN, 'share', 'doc');
  const version = (await readdir(docs)).find((name) => /^python3\.\d+$/.test(name));
  return serveSite(scope, 'docs.test', {}, filesIn(join(docs, version, 'html')));
}

/** Sends the one tab whose URL starts so to another page, and waits for that to load. */
export async function goTo(chrome, urlStart, url) {
  await chrome.inPage(urlStart, `window.isOld = true; location = ${JSON.stringify(url)}`);
  await loaded(chrome, new URL(url).origin);
}

function loaded(chrome, urlStart) {
  const check = `if (window.isOld || document.readyState !== 'complete') throw new Error('Loading')`;
  return eventually(() => chrome.inPage(urlStart, check), 120_000);
}

/** In a tab that shows the app's sign-in form. */
export async function signIn(chrome, app) {
  await chrome.inPage(app.signInUrl, `window.isOld = true; ${app.signIn}`);
  await loaded(chrome, app.origin);
}

/** For a browser that Playwright is attached to, unless it is signed in already. */
export async function signInAt(context, app) {
  const page = await context.newPage();
  await page.goto(app.signInUrl);
  if (await page.locator('[type=password]').isVisible()) {
    await Promise.all([page.waitForEvent('load'), page.evaluate(app.signIn)]);
  }
  await page.close();
}
