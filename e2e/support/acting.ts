import { beforeAll } from 'vitest';
import { launchAgent, RELAXED } from './agent.ts';
import { npmPackages } from './packages.ts';
import { sharedScope } from './scope.ts';
import { serveSite } from './site.ts';

/** Gives a page `tell`, by which it reports to its server. The request is done before the handler is. */
export const TELL = `<script>function tell(body) {
  const request = new XMLHttpRequest();
  request.open('POST', '/told', false);
  request.send(String(body));
}</script>`;

/** Gives a page `passFocusTo`, which focuses one short-lived element after another, and then the one given. */
export const PASS_FOCUS = `<script>function passFocusTo(last) {
  const end = performance.now() + 150;
  const { port1, port2 } = new MessageChannel();
  let holder;
  (port1.onmessage = () => {
    holder?.remove();
    if (performance.now() > end) return (last.hidden = false), last.focus();
    holder = document.body.appendChild(document.createElement('button'));
    holder.textContent = crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
    holder.focus();
    port2.postMessage('');
  })();
}</script>`;

/** One agent for a file's tests. `show` opens a page, and `told` is what pages have reported since. */
export function actingAgent(flags = RELAXED) {
  const scope = sharedScope();
  const stage = {
    show(html) {
      stage.site.requests.length = stage.other.requests.length = 0;
      return stage.agent.open(stage.site.page(TELL + html));
    },
    told: () => [...stage.site.posts('/told'), ...stage.other.posts('/told')],
    act: (...steps) => stage.agent.act(...steps),
  };
  beforeAll(async () => {
    stage.site = await serveSite(scope, 'a.test', { '/told': 'Noted' }, npmPackages);
    stage.other = await serveSite(scope, 'b.test');
    stage.agent = await launchAgent(scope, [stage.site, stage.other], flags);
  });
  return stage;
}
