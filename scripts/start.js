import { ensureBrowser } from './machine.js';
import { run } from './run.js';

const args = process.argv.slice(2);
const isNamed = args.some((arg) => arg.startsWith('--chrome-path'));
const env = isNamed ? process.env : { ...process.env, BROWSER_PATH: await ensureBrowser() };
run(process.execPath, ['dist/plugin/cli/main.js', 'demo', ...args], { env });
