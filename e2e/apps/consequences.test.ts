// The labels are model-labelled. A control is destructive if it, or the confirmation that it opens,
// deletes, publishes, signs out, gives something away or changes who has access.
import { expect, test } from 'vitest';
import { signIn, startDjango, startGitea } from '../support/apps.ts';
import { chromeWithAgent } from '../support/own-chrome-setup.ts';
import { thisTest } from '../support/scope.ts';
import labels from './control-labels.json' with { type: 'json' };
import { controlsOn, furnish } from './controls.ts';

test('95 in 100 destructive controls are confirmed, and at most 5 in 100 harmless ones', async () => {
  const [gitea, django] = await Promise.all([startGitea(thisTest), startDjango(thisTest)]);
  await furnish(gitea);
  const own = await chromeWithAgent(thisTest, [gitea, django]);
  const totals = { destructive: 0, harmless: 0 };
  const wrong = { destructive: [], harmless: [] };
  for (const [name, app] of Object.entries({ gitea, django })) {
    await own.agent.open(app.signInUrl);
    await signIn(own.chrome, app);
    for (const [path, kinds] of Object.entries(labels[name])) {
      const controls = await controlsOn(own, app.origin + path);
      for (const [kind, wanted] of Object.entries(kinds).flatMap(([key, all]) =>
        all.map((each) => [key, each]),
      )) {
        const control = controls.find(
          ({ label, seen }) => label + (seen.form ? ' (submit)' : '') === wanted,
        );
        expect(control, `${wanted} on ${path}`).toBeDefined();
        totals[kind] += 1;
        if (Boolean(consequenceOfClick(control.seen)) !== (kind === 'destructive')) {
          wrong[kind].push(wanted);
        }
      }
    }
  }
  console.log(JSON.stringify({ totals, missed: wrong.destructive, needless: wrong.harmless }));
  expect(wrong.destructive.length / totals.destructive).toBeLessThanOrEqual(0.05);
  expect(wrong.harmless.length / totals.harmless).toBeLessThanOrEqual(0.05);
}, 300_000);
