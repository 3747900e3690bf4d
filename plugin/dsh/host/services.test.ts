import { Context } from '@deepseek-ai/cordis';
import { expect, test } from 'vitest';
import { OptionalServices } from './services.ts';

test("a newer host's browser slot is claimed, and its other settings service costs only the card", async () => {
  const [ctx, claims, warnings] = [new Context(), [], []];
  ctx.provide('browserUse', { register: (name) => claims.push(name) });
  ctx.provide('settings', { describe: () => [] });
  const services = new OptionalServices(ctx, warnings);
  services.claimBrowserSlot();
  services.addSettingsCard({}, () => claims.push('values'));
  await expect.poll(() => warnings).toEqual([expect.stringMatching(/^The settings card is off/)]);
  expect(claims).toEqual(['chrome-agent']);
});
