import { chmod } from 'node:fs/promises';
import { join } from 'node:path';
import { OwnChrome } from '../../support/chrome.ts';
import { mustRun } from '../../support/processes.ts';
import { tempFolder } from '../../support/scope.ts';
import { NO_CALLS_HOME, PEERS, refFinder } from './peer.ts';

const PARTS = { main: '[role=main]', form: 'form' };
// Its click returns before the next page has begun to load, when `wait --load` would pass at once.
const MARK_PAGE = 'eval window.isOld=1';
const NEXT_PAGE = `wait --fn "!window.isOld && document.readyState == 'complete'"`;
const quoted = JSON.stringify;

function commandsFor({ type, ref, role, name, value }) {
  if (type === 'pick') return [`click @${ref}`, `find role link click --name ${quoted(value)}`];
  const text = ['fill', 'select'].includes(type) ? ` ${quoted(value)}` : '';
  if (ref) return [`${type} @${ref}${text}`];
  // Its locators have no `select`, which takes CSS instead.
  if (type === 'select') return [`select '[aria-label=${quoted(name)}]'${text}`];
  return [`find role ${role} ${type}${text} --name ${quoted(name)} --exact`];
}

function lookCommand({ result, part, word }, isNarrow) {
  if (!isNarrow) return result ? 'snapshot -c' : 'snapshot -i';
  if (part) return `snapshot -i -s ${PARTS[part]}`;
  return word ? `read --filter ${quoted(word)}` : `find text ${quoted(result)} text`;
}

const moveCommands = (steps) => [
  MARK_PAGE,
  ...steps.flatMap((step) => [
    ...(step.isOnNextPage ? [NEXT_PAGE, MARK_PAGE] : []),
    ...commandsFor(step),
  ]),
  NEXT_PAGE,
];

export async function agentBrowser({ scope, site }) {
  const chrome = await OwnChrome.start(scope, undefined, { url: site.origin });
  const suffix = process.platform === 'win32' ? '.exe' : '';
  const program = join(
    PEERS,
    'agent-browser',
    'bin',
    `agent-browser-${process.platform}-${process.arch}${suffix}`,
  );
  await chmod(program, 0o755);
  const options = { env: { ...NO_CALLS_HOME, HOME: await tempFolder(scope) } };
  const session = ['--session', 'bench', '--cdp', String(chrome.port)];
  const call = async (...args) => (await mustRun(program, [...session, ...args], options)).stdout;
  await call('get', 'url');
  scope.defer(() => call('close'));
  const batch = (commands) => call('batch', '--bail', ...commands);
  const observed = (steps) => batch([...steps.flatMap(commandsFor), 'snapshot -c --delta']);
  return {
    name: 'agent-browser',
    chrome,
    hasLocators: true,
    refIn: refFinder(/ref=(\w+)/),
    view: () => observed([]),
    click: (step) => observed([step]),
    fill: observed,

    runStage({ url, steps, look }, { ask, target, isNarrow }) {
      const commands = url ? [`open ${url}`] : moveCommands(steps.map(target));
      return ask(() => batch([...commands, lookCommand(look, isNarrow)]));
    },
  };
}
