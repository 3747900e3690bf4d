// The side panel's chat, in a headed Chromium and the real DSH, with a scripted model.
import { setTimeout as sleep } from 'node:timers/promises';
import { scriptedModelEnv } from '../../plugin/cli/demo/scripted-model.ts';
import { packPlugin } from '../../plugin/cli/tarball.ts';
import { OwnChrome } from '../support/chrome.ts';
import { startDisplay } from '../support/display.ts';
import { installPlugin, startWeb } from '../support/dsh.ts';
import { pairedHome } from '../support/home.ts';
import { serveSteeredModel } from '../support/steered-model.ts';
import { median, tokensIn } from './figures.ts';

const ROUNDS = 5;
const TURNS = 250;
const TOKENS = 400;
const TOKEN_EVERY_MS = 20;
const SCROLL_PX_A_FRAME = 100;

const answerOf = (
  turn,
) => `Answer ${turn}. The **kettle** is cheapest at the first shop, which says [“free delivery”](https://shop.test/${turn}).

- It holds 1.7 litres, and boils in about three minutes.
- The second shop has it for less, but charges for delivery.

| Shop | Price | Delivery |
|---|--:|--:|
| First | 40 | 0 |
| Second | 38 | 5 |`;

const spread = (values) => {
  const sorted = values.toSorted((a, b) => a - b);
  const figures = [median(sorted), sorted[Math.floor(sorted.length * 0.95)], sorted.at(-1)].map(
    Math.round,
  );
  return `median ${figures[0]}, 95th percentile ${figures[1]}, worst ${figures[2]} ms`;
};

/** Source for the panel: resolves with the time once the frame that is being made has been drawn. */
const DRAWN = `new Promise((resolve) => requestAnimationFrame(() => setTimeout(() => resolve(Date.now()))))`;

async function send(panel, text) {
  await panel.locator('textarea').fill(text);
  await panel.keyboard.press('Enter');
}

/** From the model's write, which is before the host's event, to the frame that shows the token. */
async function tokenLags(panel, model) {
  await send(panel, 'Count');
  const turn = await model.next();
  await panel.evaluate(`globalThis.shownAt = [];
    new MutationObserver(async () => {
      const text = [...document.querySelectorAll('.answer')].at(-1).textContent;
      const count = text.split('¤').length - 1;
      const at = await ${DRAWN};
      while (shownAt.length < count) shownAt.push(at);
    }).observe(document.querySelector('[role=log]'), { subtree: true, childList: true, characterData: true })`);
  const sentAt = [];
  for (let token = 0; token < TOKENS; token += 1) {
    sentAt.push(Date.now());
    turn.stream(token % 40 === 39 ? 'end¤\n\n' : 'word¤ ');
    await sleep(TOKEN_EVERY_MS);
  }
  await panel.waitForFunction(`shownAt.length === ${TOKENS}`);
  turn.say();
  return (await panel.evaluate('shownAt')).map((at, token) => at - sentAt[token]);
}

/** From the click in the list to the frame that shows the last answer. */
async function openingTime(panel) {
  for (const name of ['New chat', 'Earlier chats']) {
    await panel.getByRole('button', { name }).click();
  }
  await panel.locator('.chat-list li button').waitFor();
  await sleep(700);
  return panel.evaluate(`(async () => {
    const start = Date.now();
    document.querySelector('.chat-list li button').click();
    while (!document.querySelector('[role=log]')?.textContent.includes('Answer ${TURNS}.')) await new Promise(requestAnimationFrame);
    return (await ${DRAWN}) - start;
  })()`);
}

function frameTimes(panel) {
  return panel.evaluate(`(async () => {
    const [scroller, times] = [document.querySelector('.transcript'), []];
    let [last, top] = [await new Promise(requestAnimationFrame), undefined];
    while (top !== scroller.scrollTop || scroller.querySelector(':scope > div > button:first-child')) {
      top = scroller.scrollTop;
      scroller.scrollTop -= ${SCROLL_PX_A_FRAME};
      const now = await new Promise(requestAnimationFrame);
      times.push(now - last);
      last = now;
    }
    return times;
  })()`);
}

export async function chat(_tool, { scope }, rounds = ROUNDS) {
  const [home, model] = [await pairedHome(scope), await serveSteeredModel(scope)];
  await installPlugin(home, 'web', await packPlugin(home.path));
  const startDsh = () => startWeb(scope, home, { env: scriptedModelEnv(model) });
  let dsh = await startDsh();
  const panel = await (
    await OwnChrome.start(scope, home, { display: await startDisplay(scope) })
  ).panel();

  let systemTokens;
  for (let count = 1; count <= TURNS; count += 1) {
    await send(panel, `Question ${count}`);
    const turn = await model.next();
    systemTokens ??= tokensIn(
      JSON.stringify(turn.request.tools) + turn.request.messages[0].content,
    );
    // A real answer is logged as many small pieces.
    for (const piece of answerOf(count).match(/[^]{1,4}/g)) turn.stream(piece);
    turn.say();
    await panel.locator('.answer:not([aria-busy=true])', { hasText: `Answer ${count}.` }).waitFor();
  }
  const [warm, cold] = [[], []];
  for (let round = 0; round < rounds; round += 1) {
    warm.push(await openingTime(panel));
    await panel.getByRole('button', { name: 'New chat' }).click();
    await dsh.running.stop();
    dsh = await startDsh();
    await panel.locator('.host-notice').waitFor({ state: 'detached' });
    await sleep(2000);
    cold.push(await openingTime(panel));
  }
  const frames = await frameTimes(panel);
  const shown = await panel.locator('.answer, .prompt').count();
  if (shown !== TURNS * 2) throw new Error(`The chat shows ${shown} messages.`);
  return [
    `A chat of ${shown} messages opens: ${spread(warm)}`,
    `The same, for the first time after DSH has started: ${spread(cold)}`,
    `A frame while it is scrolled to its start: ${spread(frames)}, of ${frames.length} frames`,
    `A token shows, with all of that chat drawn: ${spread(await tokenLags(panel, model))}`,
    `Tokens of a panel chat's system prompt and tools: ${systemTokens}`,
  ].join('\n');
}
