// Measures the gate on real applications: `npm run bench:gate -- [APP…] [--only PATTERN]`.
import { parseArgs } from 'node:util';
import { APPS } from './apps.ts';
import { measure } from './measure.ts';

const { values, positionals } = parseArgs({
  options: { only: { type: 'string', default: '.' } },
  allowPositionals: true,
});

for (const name of positionals.length > 0 ? positionals : Object.keys(APPS)) {
  const cleanUps = [];
  try {
    const { broken, ...figures } = await measure(
      { defer: (cleanUp) => cleanUps.unshift(cleanUp) },
      APPS[name],
      {
        only: new RegExp(values.only),
        onTry: ({ path, name }) =>
          console.error(`${new Date().toLocaleTimeString()} ${path} ${name}`),
      },
    );
    console.log(`## ${name}`);
    for (const [figure, { wrong, of }] of Object.entries(figures)) {
      console.log(`${figure}: ${wrong.length} of ${of}`);
      for (const each of wrong) {
        console.log(
          `  ${each.path} ${each.name}\n    ${[...each.cards, ...each.arrived].join('\n    ')}`,
        );
      }
    }
    for (const each of broken) {
      console.log(`Could not be used: ${each.path} ${each.name}\n    ${each.broken}`);
    }
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}
