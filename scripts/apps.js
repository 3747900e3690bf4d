// Fetches the real applications that the app tests and the benchmark run, into `.cache/apps`.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensureLinuxPrograms, giveUp, has, refreshApt } from './machine.js';
import { ROOT, run, npm } from './run.js';

const APPS = join(ROOT, '.cache', 'apps');

const DJANGO = [
  'python3-django',
  'python3-asgiref',
  'python3-sqlparse',
  'python3-tz',
  'libjs-jquery',
];

const ROUNDCUBE = [
  'roundcube-core',
  'libjs-bootstrap4',
  'libjs-jquery',
  'libjs-jquery-ui',
  'libjs-jstimezonedetect',
  'php-auth-sasl',
  'php-mail-mime',
  'php-masterminds-html5',
  'php-net-smtp',
  'php-net-socket',
  'php-pear',
];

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

/** They are only unpacked, so the system is left as it is. `lastPart` is a folder that shows them to be all there. */
function ensureFromDebian(name, what, lastPart, packagesOf) {
  const root = join(APPS, name);
  if (existsSync(join(root, 'usr', 'share', lastPart))) return;
  if (!has('apt-get')) giveUp(`Run this on Debian or Ubuntu, whose packages give it ${what}.`);
  console.log(`Unpacking ${what} from Debian's packages.`);
  refreshApt();
  const cwd = join(APPS, 'download');
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(cwd, { recursive: true });
  run('apt-get', ['download', '-qq', '-o', 'APT::Sandbox::User=root', ...packagesOf()], { cwd });
  for (const file of readdirSync(cwd)) run('dpkg-deb', ['-x', file, 'root'], { cwd });
  rmSync(root, { recursive: true, force: true });
  renameSync(join(cwd, 'root'), root);
  rmSync(cwd, { recursive: true });
}

function pythonDocsPackage() {
  const dependencies = execFileSync('apt-cache', ['depends', 'python3-doc'], { encoding: 'utf8' });
  return /python3\.\d+-doc/.exec(dependencies)[0];
}

/** With no install scripts, which could write to the home folder. */
function ensureFromNpm(folder, name, version) {
  const prefix = join(APPS, folder);
  if (existsSync(join(prefix, 'node_modules', name))) return;
  npm([
    'install',
    '--prefix',
    prefix,
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
    `${name}@${version}`,
  ]);
}

export function ensureApps() {
  ensureLinuxPrograms({ python3: 'python3', git: 'git' });
  ensureFromConda('gitea', 'gitea', ['gitea=1.25']);
  ensureFromConda('jupyter', 'jupyter-lab', ['python=3.12', 'jupyterlab=4.6']);
  ensureFromDebian('debian', "Django and Python's docs", 'javascript/jquery', () => [
    pythonDocsPackage(),
    ...DJANGO,
  ]);
  ensureFromNpm('opencli', '@jackwener/opencli', '1.8.7');
}

export function ensureMediaWiki() {
  ensureLinuxPrograms({ php: 'php-cli php-intl php-mbstring php-sqlite3 php-xml' });
  ensureFromDebian('mediawiki', 'MediaWiki', 'mediawiki', () => ['mediawiki', 'mediawiki-classes']);
}

/** Those that the gate was not tuned on. It is measured on all but Roundcube. */
export function ensureHeldOutApps() {
  ensureMediaWiki();
  ensureFromNpm('node-red', 'node-red', '5.0.7');
  ensureFromDebian('roundcube', 'Roundcube', 'roundcube', () => ROUNDCUBE);
  ensureFromNpm('imap', 'hoodiecrow-imap', '2.1.0');
  ensureFromNpm('smtp', 'smtp-server', '3.21.7');
}
