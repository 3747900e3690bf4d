// Usage: npm run dom:regression -- capture [URL FILE] | verify [FILE...]
import { globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { captureDomTape, replayDomTape } from '../../dist/diagnostics/index.js';
import { FORM_PAGE, tablePage } from '../bench/pages.ts';
import { OFFLINE_ARGS } from '../support/chrome.ts';
import { serveSite } from '../support/site.ts';

const FIXTURES = {
  form: [
    FORM_PAGE,
    { type: 'fill', locator: { label: 'Field 2' }, value: '上海' },
    { type: 'check', selector: '[type=checkbox]' },
  ],
  table: [
    tablePage(600),
    { type: 'click', locator: { text: 'Refresh', exact: true } },
    { type: 'scroll', direction: 'down' },
  ],
  frames: [
    `<h1>Frames</h1><iframe srcdoc="<button>Inside</button>"></iframe><iframe src="http://other.test/"></iframe>
    <button onclick="document.querySelector('dialog').showModal()">Ask</button><dialog><p>Sure?<button>Yes</button></dialog>`,
    { type: 'click', locator: { text: 'Ask' } },
  ],
};

async function captureFixtures() {
  const cleanUps = [];
  const site = await serveSite({ defer: (cleanUp) => cleanUps.push(cleanUp) }, 'a.test');
  const config = { browser: 'launched', headless: true, args: OFFLINE_ARGS, allow: site.origin };
  for (const [name, [html, ...steps]] of Object.entries(FIXTURES)) {
    const tape = await captureDomTape({ url: site.page(html), steps, config });
    writeFileSync(join(import.meta.dirname, `${name}.json`), JSON.stringify(tape));
  }
  for (const cleanUp of cleanUps) await cleanUp();
}

function verify(paths) {
  for (const path of paths) {
    const { changed, stats } = replayDomTape(
      JSON.parse(new TextDecoder().decode(readFileSync(path))),
    );
    const stages = Object.entries(stats).map(
      ([stage, { calls, ms }]) => `${stage} ${calls} × in ${ms.toFixed(1)} ms`,
    );
    console.log(
      `${path}: ${changed.length > 0 ? `view ${changed.join(', ')} CHANGED` : 'same'}; ${stages.join(', ')}`,
    );
    if (changed.length > 0) process.exitCode = 1;
  }
}

const [command, ...rest] = process.argv.slice(2);
if (command === 'verify') {
  verify(rest.length > 0 ? rest : globSync(join(import.meta.dirname, '*.json')));
} else if (command === 'capture' && rest.length === 0) await captureFixtures();
else if (command === 'capture' && rest.length === 2) {
  writeFileSync(rest[1], JSON.stringify(await captureDomTape({ url: rest[0] })), { mode: 0o600 });
} else {
  console.error('Usage: npm run dom:regression -- capture [URL FILE] | verify [FILE...]');
  process.exitCode = 2;
}
