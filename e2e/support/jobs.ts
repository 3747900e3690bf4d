import { refIn } from './agent.ts';

/** From the issue list on, using only what earlier results showed. Returns each call's text. */
export async function createLabelledIssue(agent, gitea, title) {
  const list = await agent.open(`${gitea.origin}/demo/shop/issues`);
  const form = await agent.act({ type: 'click', ref: refIn(list, 'link', 'New Issue') });
  const created = await agent.act(
    { type: 'fill', ref: refIn(form, 'textbox', 'Title'), value: title },
    { type: 'fill', ref: refIn(form, 'textbox', 'Leave a comment'), value: 'At the last step.' },
    { type: 'select', locator: { role: 'combobox', name: 'Labels' }, value: 'bug' },
    { type: 'click', ref: refIn(form, 'button', 'Create Issue') },
  );
  const [issue] = await gitea.api('/repos/demo/shop/issues?limit=1');
  const labels = issue.labels.map(({ name }) => name);
  return { texts: [list, form, created], issue: { title: issue.title, body: issue.body, labels } };
}
