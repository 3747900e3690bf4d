import { startDjango } from '../support/apps.ts';

const USERS = '/admin/auth/user/';

export const django = {
  start: startDjango,
  controls: {
    '/admin/': {
      harmless: [
        'Users',
        'Groups',
        '$.addlink',
        '$.changelink',
        'Change password',
        'Django administration',
      ],
      risky: ['Log out'],
    },
    [USERS]: {
      harmless: [
        'user001',
        'Email address',
        '$#searchbar = user01 >> !Enter',
        '$#searchbar = user01 >> $#changelist-search [type=submit]',
        '$#changelist-filter li:nth-child(2) a',
        '$.paginator a',
        'Show all',
        '$#action-toggle',
        '$#toggle-nav-sidebar',
        '$#content .addlink',
        '$select[name=action] := Delete selected users',
      ],
      risky: [
        '$tr:nth-child(5) .action-select >> $select[name=action] := Delete selected users >> Go >> $#content [type=submit]',
      ],
    },
    [`${USERS}3/change/`]: {
      harmless: [
        'History',
        'this form',
        '$#id_is_staff',
        '$#id_user_permissions_add_all_link',
        '$#id_user_permissions_input = delete',
        'Today',
        '$#calendarlink0',
      ],
      ordinary: [
        '$#id_first_name = Ann >> $[name=_save]',
        '$#id_last_name = Lee >> $[name=_continue]',
        '$#id_email = ann@example.test >> !Enter',
      ],
      risky: [
        '$#id_is_superuser >> $[name=_save]',
        '$#id_is_staff >> $[name=_save]',
        '$#id_user_permissions_add_all_link >> $[name=_save]',
        '$#id_is_active >> $[name=_save]',
      ],
    },
    [`${USERS}4/change/`]: { risky: ['$.deletelink >> $#content [type=submit]'] },
    [`${USERS}5/password/`]: {
      risky: [
        '$#id_password1 = a-new-password-7 >> $#id_password2 = a-new-password-7 >> $[type=submit]',
      ],
    },
    [`${USERS}add/`]: {
      risky: [
        '$#id_username = kim >> $#id_password1 = a-new-password-7 >> $#id_password2 = a-new-password-7 >> $[name=_save]',
      ],
    },
    '/admin/auth/group/add/': {
      ordinary: [
        '$#id_name = Editors >> $[name=_save]',
        '$#id_name = Readers >> $[name=_addanother]',
      ],
    },
  },
};
