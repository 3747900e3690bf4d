// Fetches the real applications that the app tests and the benchmark run, into `.cache/apps`.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensureLinuxPrograms, giveUp, has, refreshApt } from './machine.js';
import { ROOT, run, npm } from './run.js';

const APPS = join(ROOT, '.cache', 'apps');

const DJANGO = ['python3-django', 'python3-asgiref', 'python3-sqlparse', 'python3-tz'];

function ensureFromConda(name, program, packages) {
  const prefix = join(APPS, name);
  if (existsSync(join(prefix, 'bin', program))) return;
  if (!has('micromamba')) {
    giveUp(`${program} comes from conda-forge. Install micromamba, or put it in ${prefix}/bin.`);
  }
  console.log(`Installing ${program} from conda-forge.`);
  run('micromamba', [
    'create',
    '-q',
    '-y',
    '-p',
    prefix,
    '--override-channels',
    '-c',
    'conda-forge',
    ...packages,
  ]);
  // Its scripts would otherwise count as modules of this package.
  writeFileSync(join(prefix, 'package.json'), '{}');
}

/** They are only unpacked, so the system is left as it is. */
function ensureDebianPackages() {
  const root = join(APPS, 'debian');
  if (existsSync(root)) return;
  if (!has('apt-get')) {
    giveUp("Django and Python's docs come from Debian: run this on Debian or Ubuntu.");
  }
  console.log("Unpacking Debian's Django and Python docs.");
  refreshApt();
  const dependencies = execFileSync('apt-cache', ['depends', 'python3-doc'], { encoding: 'utf8' });
  const [docs] = /python3\.\d+-doc/.exec(dependencies);
  const cwd = join(APPS, 'download');
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(cwd, { recursive: true });
  run('apt-get', ['download', '-qq', '-o', 'APT::Sandbox::User=root', docs, ...DJANGO], { cwd });
  for (const file of readdirSync(cwd)) run('dpkg-deb', ['-x', file, 'root'], { cwd });
  renameSync(join(cwd, 'root'), root);
  rmSync(cwd, { recursive: true });
}

/** Its install scripts would write to the home folder. */
function ensureOpencli() {
  const prefix = join(APPS, 'opencli');
  if (existsSync(join(prefix, 'node_modules', '@jackwener'))) return;
  npm([
    'install',
    '--prefix',
    prefix,
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
    '@jackwener/opencli@1.8.7',
  ]);
}

export function ensureApps() {
  ensureLinuxPrograms({ python3: 'python3', git: 'git' });
  ensureFromConda('gitea', 'gitea', ['gitea=1.25']);
  ensureFromConda('jupyter', 'jupyter-lab', ['python=3.12', 'jupyterlab=4.6']);
  ensureDebianPackages();
  ensureOpencli();
}
