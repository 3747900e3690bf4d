import { eventually } from './chrome.ts';
import { start } from './processes.ts';

/** A display with a window manager. On macOS and Windows it is the real one. */
export async function startDisplay(scope) {
  if (process.platform !== 'linux') return { browserArgs: [], env: {} };
  const server = start('Xvfb', [
    '-displayfd',
    '1',
    '-screen',
    '0',
    '1400x1000x24',
    '-nolisten',
    'tcp',
  ]);
  scope.defer(() => server.stop());
  const name = await eventually(() => `:${/^(\d+)\n/.exec(server.stdout)[1]}`);
  const manager = start('openbox', [], { env: { DISPLAY: name } });
  scope.defer(() => manager.stop());
  return { browserArgs: ['--ozone-platform=x11', `--display=${name}`], env: { DISPLAY: name } };
}
