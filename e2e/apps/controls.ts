import { CONTENT_ENTRY } from '../../extension/messages/content.ts';

const CONTROLS = 'a, button, input[type=submit], .menu > .item[data-action]';

/** Runs in the content script's world. Controls in closed menus and dialogs count too. */
async function inspectAll(entryName, css) {
  const ask = async (method, args) => JSON.parse(await globalThis[entryName](method, args)).value;
  const controls = [];
  for (let count = 1; controls.length < count;) {
    const found = await ask('locate', { css, includeHidden: true, skip: controls.length });
    count = found.count;
    for (const { handle } of found.first) controls.push(await ask('inspect', { handle }));
  }
  return controls;
}

/** What the gate would know of each control of a page, were it clicked. */
export async function controlsOn({ agent, chrome }, url) {
  await chrome.inPage('http', `onbeforeunload = null; location = '${url}'`);
  await agent.act({ type: 'wait', url }, { type: 'wait', networkIdle: true });
  const [{ result }] =
    await chrome.inWorker(`chrome.tabs.query({ url: 'http://*/*' }).then(([tab]) =>
    chrome.scripting.executeScript({ target: { tabId: tab.id }, func: ${inspectAll}, args: ['${CONTENT_ENTRY}', '${CONTROLS}'] }))`);
  return result.map((seen) => ({ label: seen.labels?.[0], seen }));
}

/** Gives Gitea one of each thing that can be removed. */
export async function furnish({ api }) {
  const repo = '/repos/demo/shop';
  const user = { username: 'guest', email: 'guest@example.test', password: 'guest-password-1' };
  await api('/admin/users', user);
  await api('/orgs', { username: 'acme' });
  await api(`${repo}/issues/3/comments`, { body: 'Again today.' });
  await api(`${repo}/milestones`, { title: 'Spring' });
  await api(`${repo}/releases`, { tag_name: 'v1', name: 'First' });
  await api(`${repo}/contents/fix.txt`, { content: 'eA==', new_branch: 'fix' });
  await api(`${repo}/pulls`, { title: 'A fix', head: 'fix', base: 'main' });
  await api(`${repo}/hooks`, {
    type: 'gitea',
    config: { url: 'http://hook.test/', content_type: 'json' },
  });
}
