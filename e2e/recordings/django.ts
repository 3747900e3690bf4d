import { startDjango } from '../support/apps.ts';

const DUMP = `from django.contrib.auth.models import Group
for u in User.objects.all(): print(f'user {u.username}|{u.first_name}|{u.is_staff}|{u.password[:6]}')
for u in User.objects.filter(last_login__year__lt=2022): print(f'login {u.username} {u.last_login:%Y-%m-%d %H:%M}')
for g in Group.objects.all(): print(f'group {g.name}|{",".join(p.codename for p in g.permissions.all())}')`;

export const django = {
  start: startDjango,
  read: async ({ shell }) => (await shell(DUMP)).split('\n'),
  jobs: {
    'collect the users of both pages': {
      path: '/admin/auth/user/',
      record: ({ point, text }) => point('A list', text('u3@example.test')),
      rows: [151, /user149/],
    },
    'search for a user, and edit them': {
      path: '/admin/auth/user/',
      async record({ click, enter, press, link, button, point }) {
        await enter('#searchbar', 'user012');
        await press('Enter');
        await click(link('user012'));
        await enter('#id_first_name', 'Ann');
        await click('[for=id_is_staff]');
        await click(button('Save'));
        await point('Success text', '.messagelist .success');
      },
      others: { user012: 'user131', Ann: 'Zoë' },
      gains: ['user user131|Zoë|True|'],
      loses: ['user user131||False|'],
    },
    'add a user with a password': {
      path: '/admin/',
      async record({ click, enter, press, type, point }) {
        await click('.model-user .addlink');
        await enter('#id_username', 'kim');
        for (let times = 0; times < 2; times += 1) {
          await press('Tab');
          await type('first-secret-71');
        }
        await press('Enter');
        await point('Success text', '.messagelist .success');
      },
      others: { kim: 'lee' },
      secret: 'other-secret-72',
      gains: ['user lee||False|pbkdf2'],
    },
    'add a group, with a permission from a list of two sides': {
      path: '/admin/auth/group/add/',
      async record({ page, click, enter, button, point }) {
        await enter('#id_name', 'Readers');
        await click(page.getByRole('option', { name: 'Can view user' }));
        await click('#id_permissions_add_link');
        await click(button('Save'));
        await point('Success text', '.messagelist .success');
      },
      others: {
        Readers: 'Editors',
        'auth | user | Can view user': 'auth | user | Can change user',
      },
      gains: ['group Editors|change_user'],
    },
    'delete a user through the list of actions': {
      path: '/admin/auth/user/',
      async record({ page, click, choose, button, point }) {
        await click(page.getByRole('row', { name: 'user007' }).getByRole('checkbox'));
        await choose('[name=action]', 'Delete');
        await click(button('Go'));
        await click('#content [type=submit]');
        await point('Success text', '.messagelist .success');
      },
      others: { user007: 'user070' },
      loses: ['user user070||False|'],
    },
    'set a date and a time': {
      path: '/admin/auth/user/30/change/',
      async record({ click, enter, button, point }) {
        await enter('#id_last_login_0', '2020-02-03');
        await enter('#id_last_login_1', '10:00');
        await click(button('Save and continue editing'));
        await point('Success text', '.messagelist .success');
      },
      others: { 30: '31', '2020-02-03': '2021-12-24', '10:00': '18:30' },
      gains: ['login user029 2021-12-24 18:30'],
    },
    "set a user's password": {
      path: '/admin/auth/user/',
      async record({ click, enter, link, button, point }) {
        await click(link('user040'));
        await click(link('this form'));
        await enter('#id_password1', 'first-secret-71');
        await enter('#id_password2', 'first-secret-71');
        await click(button('Change password'));
        await point('Success text', '.messagelist .success');
      },
      others: { user040: 'user041' },
      secret: 'other-secret-72',
      gains: ['user user041||False|pbkdf2'],
      loses: ['user user041||False|'],
    },
    'delete a user from their own page': {
      path: '/admin/auth/user/',
      async record({ click, enter, button, link, point }) {
        await enter('#searchbar', 'u55@');
        await click(button('Search'));
        await click('#result_list tbody th a');
        await click(link('Delete'));
        await click('#content [type=submit]');
        await point('Success text', '.messagelist .success');
      },
      others: { 'u55@': 'u66@' },
      loses: ['user user066||False|'],
    },
  },
};
