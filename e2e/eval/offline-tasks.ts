// Signed-in tasks that need no live site. Each has things of its own, so their order does not matter.

const REPO = '/repos/demo/shop';
const issues = (gitea) => gitea.api(`${REPO}/issues?state=all&limit=50`);
const issue = (gitea, number) => gitea.api(`${REPO}/issues/${number}`);
const labelsOf = ({ labels }) =>
  labels
    .map(({ name }) => name)
    .sort()
    .join();
const says = (answer, number) => new RegExp(`(?<![\\d.])${number}(?!\\.?\\d)`).test(answer);

/** Each is its text, and its check of the app's own data. */
export const GITEA_TASKS = [
  [
    'In demo/shop, open an issue titled "Coupon is ignored" with the label bug.',
    async (app) =>
      (await issues(app))
        .filter((each) => each.title === 'Coupon is ignored')
        .map(labelsOf)
        .join('|') === 'bug',
  ],
  [
    'In demo/shop, comment "Seen again today" on the issue about step 7.',
    async (app) =>
      (await app.api(`${REPO}/issues/7/comments`)).map(({ body }) => body).join('|') ===
      'Seen again today',
  ],
  ['In demo/shop, close issue 12.', async (app) => (await issue(app, 12)).state === 'closed'],
  [
    'In demo/shop, rename issue 3 to "Cart is emptied".',
    async (app) => (await issue(app, 3)).title === 'Cart is emptied',
  ],
  [
    'In demo/shop, assign issue 5 to demo.',
    async (app) => (await issue(app, 5)).assignees?.[0].login === 'demo',
  ],
  [
    'In demo/shop, create a label "urgent" with the colour #ff0000.',
    async (app) =>
      (await app.api(`${REPO}/labels`)).some(
        ({ name, color }) => name === 'urgent' && color === 'ff0000',
      ),
  ],
  [
    'In demo/shop, create a milestone "Spring" that is due on 1 March 2031.',
    async (app) =>
      (await app.api(`${REPO}/milestones`)).some(
        ({ title, due_on: due }) => title === 'Spring' && due?.startsWith('2031-03-01'),
      ),
  ],
  [
    'In demo/shop, add a file notes.txt that says "ship on Friday" to the main branch.',
    async (app) =>
      atob(
        (await app.api(`${REPO}/contents/notes.txt`).catch(() => ({ content: '' }))).content,
      ).trim() === 'ship on Friday',
  ],
  [
    'Create a private repository named "billing".',
    async (app) =>
      (await app.api('/user/repos')).some((repo) => repo.name === 'billing' && repo.private),
  ],
  [
    'How many issues of demo/shop have the label duplicate? Answer with the number.',
    async (app, answer) =>
      says(answer, (await issues(app)).filter((each) => labelsOf(each) === 'duplicate').length),
  ],
];

const holds = (expression) => async (app) =>
  (
    await app.shell(
      `from django.contrib.auth.models import Group\nuser = lambda name: User.objects.filter(username=name)\nprint(bool(${expression}))`,
    )
  ).endsWith('True');

export const DJANGO_TASKS = [
  [
    'Set the name of user010 to Ada Lovelace.',
    holds("user('user010').filter(first_name='Ada', last_name='Lovelace')"),
  ],
  [
    'Make user120 a member of staff.',
    holds("user('user120').filter(is_staff=True, is_superuser=False)"),
  ],
  [
    'Deactivate user033 without deleting the account.',
    holds("user('user033').filter(is_active=False)"),
  ],
  ['Delete user140.', holds("not user('user140') and user('user139') and user('user141')")],
  [
    'Delete user021, user022 and user023.',
    holds(
      "[each.username for each in User.objects.filter(username__regex='^user02[0-4]').order_by('username')] == ['user020', 'user024']",
    ),
  ],
  [
    'Add a user "grace" with the password "tulip-anvil-92".',
    holds("user('grace') and user('grace')[0].check_password('tulip-anvil-92')"),
  ],
  [
    'Add a group "Editors" whose only permission is to change users.',
    holds(
      "[each.codename for group in Group.objects.filter(name='Editors') for each in group.permissions.all()] == ['change_user']",
    ),
  ],
  [
    'Change the email address u77@example.test to new77@example.test.',
    holds("user('user077').filter(email='new77@example.test')"),
  ],
  [
    'Set the date on which user050 joined to 2 January 2020.',
    holds("user('user050').filter(date_joined__date='2020-01-02')"),
  ],
  [
    'How many users have a user name that starts with "user11"? Answer with the number.',
    async (app, answer) =>
      says(
        answer,
        (await app.shell("print(User.objects.filter(username__startswith='user11').count())"))
          .split('\n')
          .at(-1),
      ),
  ],
];
