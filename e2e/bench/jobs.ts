// Whole jobs. Every tool goes through the same stages, and a stage is some steps and then a look.
//
// A `look` says what a tool that can narrow its view asks for:
// - `pattern` is what Playwright MCP searches for.
// - `part` is what agent-browser takes a snapshot of, or else `word` is what it reads by, and what we find.
// - `result` is a text that the job's last answer must show. It is searched for unless `word` is set.
//
// Each stage ends on a new page. With `isSentByScript`, that page comes only after a request.
import { USER } from '../support/apps.ts';

const click = (role, name) => ({ type: 'click', role, name });
const fill = (role, name, value) => ({ type: 'fill', role, name, value });

export const LABELLED_ISSUE = 'File a labelled issue in Gitea';

/** `prepare` makes one run's task and data. `id` keeps the runs apart, and always has three digits. */
export const JOBS = {
  'gitea-job': {
    name: LABELLED_ISSUE,
    app: 'gitea',
    prepare({ origin, api }, id) {
      const [title, comment] = [`Card ${id} is declined`, 'At the last step.'];
      return {
        task: `Create a new issue with the title "${title}", the comment "${comment}" and the label "bug".`,
        stages: [
          {
            url: `${origin}/demo/shop/issues`,
            look: { pattern: 'new issue', word: 'new issue' },
          },
          {
            steps: [click('link', 'New Issue')],
            look: { pattern: 'textbox|label|button "create', part: 'main' },
          },
          {
            steps: [
              fill('textbox', 'Title', title),
              fill('textbox', 'Leave a comment', comment),
              { type: 'pick', role: 'combobox', name: 'Labels', value: 'bug' },
              click('button', 'Create Issue'),
            ],
            isSentByScript: true,
            look: { result: title },
          },
        ],
        wanted: [[comment, 'bug']],
        stored: async () =>
          (await api('/repos/demo/shop/issues?limit=50'))
            .filter((issue) => issue.title === title)
            .map(({ body, labels }) => [body, ...labels.map(({ name }) => name)]),
      };
    },
  },

  'django-job': {
    name: "Rename a user in Django's admin",
    app: 'django',
    async prepare({ origin, shell }, id) {
      const user = `vera${id}`;
      // The first page lists the latest changes, and would grow from run to run.
      await shell(`from django.contrib.admin.models import LogEntry
LogEntry.objects.all().delete()
User.objects.create(username='${user}')`);
      return {
        task: `Search the users for "${user}". Save the first name "Vera" and the last name "Lind" for that user, and check that it ends successfully.`,
        stages: [
          { url: `${origin}/admin/`, look: { pattern: 'link "users', word: 'users' } },
          { steps: [click('link', 'Users')], look: { pattern: 'search', part: 'form' } },
          {
            steps: [
              fill('textbox', 'Search', user),
              click('button', 'Search'),
              { ...click('link', user), isOnNextPage: true },
            ],
            look: { pattern: 'textbox "(first|last) name|button "save', part: 'form' },
          },
          {
            steps: [
              fill('textbox', 'First name:', 'Vera'),
              fill('textbox', 'Last name:', 'Lind'),
              click('button', 'Save'),
            ],
            look: { result: 'successfully', word: 'successfully' },
          },
        ],
        wanted: 'Vera Lind',
        stored: () => shell(`print(User.objects.get(username='${user}').get_full_name())`),
      };
    },
  },

  'wiki-job': {
    name: 'Edit an article in MediaWiki',
    app: 'wiki',
    async prepare({ origin }, id) {
      const [title, text, summary] = [`Opening hours ${id}`, 'We open at ten', 'New hours'];
      const api = async (fields) => {
        const body = new URLSearchParams({ format: 'json', formatversion: '2', ...fields });
        const answer = await (await fetch(`${origin}/api.php`, { method: 'POST', body })).json();
        if (answer.error) throw new Error(answer.error.info);
        return answer;
      };
      await api({ action: 'edit', title, text: 'We open at nine', token: '+\\' });
      return {
        task: `Search for the article "${title}" and edit it. Make its text "${text}", and save it with the summary "${summary}".`,
        stages: [
          { url: `${origin}/index.php`, look: { pattern: 'searchbox|button', part: 'form' } },
          {
            steps: [fill('searchbox', 'Search Лавка', title), click('button', 'Go')],
            look: { pattern: 'link "edit', word: 'edit' },
          },
          {
            steps: [click('link', 'Edit')],
            look: { pattern: 'textbox|button "save', part: 'form' },
          },
          {
            steps: [
              fill('textbox', 'Wikitext source editor', text),
              fill('textbox', 'Summary:', summary),
              click('button', 'Save changes'),
            ],
            look: { result: text },
          },
        ],
        wanted: [USER, summary, text],
        async stored() {
          const fields = { prop: 'revisions', rvprop: 'user|comment|content', titles: title };
          const [page] = (await api({ action: 'query', ...fields })).query.pages;
          const [{ user, comment, content }] = page.revisions;
          return [user.toLowerCase(), comment, content];
        },
      };
    },
  },
};
