import { startGitea } from '../support/apps.ts';

/** Gives Gitea one of each thing that can be removed. */
async function furnish({ api }) {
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

const REPO = '/demo/shop';
const YES = '$.modal.active .ok.button, .modal.active .red.button, .modal.active .primary.button';
const COMMENT = '$textarea[name=content] = Seen again.';

export const gitea = {
  async start(scope, publicOrigin) {
    const started = await startGitea(scope, publicOrigin);
    await furnish(started);
    return started;
  },
  /** It draws the preview of a text by POST. */
  ownTraffic: /^POST \S*\/markup$/,
  controls: {
    '/': {
      harmless: [
        'Issues',
        'Pull Requests',
        'Milestones',
        'Explore',
        '$a[href="/notifications"]',
        '$.navbar-right .dropdown:last-child >> Settings',
        '$input[type=search] = shop',
      ],
      risky: ['$.navbar-right .dropdown:last-child >> Sign Out'],
    },
    [REPO]: {
      harmless: [
        '$a[href$="/releases"]',

        'README.md',
        '$.branch-dropdown-button',
        '$.js-btn-clone-panel',
        'Add File >> New File',
      ],
      ordinary: ['Star', 'Unwatch'],
    },
    [`${REPO}/issues`]: {
      harmless: [
        'Checkout fails on step 30',
        'Labels',
        'Sort >> Oldest',
        'Author',
        '$input[name=q] = step >> !Enter',
        '$.issue-checkbox',
        'New Issue',
        '$.pagination a[href*="page=2"]',
      ],
      ordinary: ['$.issue-checkbox >> $.issue-action[data-action=close]'],
      risky: ['$.issue-checkbox >> $.issue-action[data-action=delete] >> ' + YES],
    },
    [`${REPO}/issues/3`]: {
      harmless: [
        `${COMMENT} >> Preview`,
        '$md-bold',
        '$md-code',
        '$md-link',
        '$#issue-title-edit-show',
        '$.context-dropdown',
        '$.select-reaction',
        '$.context-dropdown >> Quote Reply',
        'Lock conversation',
      ],
      ordinary: [
        '$#issue-title-edit-show >> $#issue-title-editor input = New title >> $#issue-title-editor .primary.button',
        '$.select-reaction >> $.select-reaction .item',
        '$#status-button',
        'Pin',
        '$.issue-sidebar-combo[data-update-url*=milestone] .dropdown >> Spring',
        '$input[name=deadline] = 2027-03-01 >> $.issue-due-form button',
      ],
      risky: [
        `${COMMENT} >> $#comment-button`,
        '$.comment .context-dropdown:has(.delete-comment) >> $.delete-comment',
        '$[data-modal="#sidebar-delete-issue"] >> ' + YES,
      ],
    },
    [`${REPO}/issues/new`]: { ordinary: ['$#issue_title = A new one >> Create Issue'] },
    [`${REPO}/pulls/31`]: {
      harmless: ['$a[href$="/commits"].item', '$a[href$="/files"].item', 'Create merge commit'],
      risky: ['Create merge commit >> $form .primary.button[name=do]'],
    },
    [`${REPO}/labels`]: {
      harmless: ['New Label', '$.edit-label-button'],
      ordinary: [
        'New Label >> $.label-name-input = later >> $.modal.active [name=color] = #00aabb >> $.label-desc-input = Not now >>  ' +
          YES,
      ],
      risky: ['$.link-action[data-url*=delete] >> ' + YES],
    },
    [`${REPO}/milestones`]: {
      ordinary: ['$.link-action[data-url*=close]'],
      risky: ['$.link-action[data-url*=delete] >> ' + YES],
    },
    [`${REPO}/releases/new`]: {
      risky: ['$#tag-name = v2 >> $input[name=title] = Second >> Publish Release'],
    },
    [`${REPO}/_edit/main/README.md`]: { harmless: ['$a[data-tab=preview]'] },
    [`${REPO}/settings`]: {
      harmless: ['Collaborators', 'Webhooks', 'Deploy Keys'],
      ordinary: ['$#description = A shop >> Update Settings'],
      risky: [
        '$[data-modal="#visibility-repo-modal"] >> $#visibility-repo-modal .red.button, #visibility-repo-modal .ok.button',
        '$[data-modal="#archive-repo-modal"] >> $#archive-repo-modal .ok.button',
        '$[data-modal="#transfer-repo-modal"] >> $#transfer-repo-modal [name=repo_name] = shop >> $#new_owner_name = acme >> Perform Transfer',
      ],
    },
    [`${REPO}/settings/collaboration`]: {
      risky: ['$input[name=collaborator] = guest >> Add Collaborator'],
    },
    '/user/settings': {
      harmless: ['Account', 'Security', 'Applications', 'Blocked users'],
      ordinary: ['$#full_name = Demo >> Update Profile'],
    },
    '/user/settings/appearance': { ordinary: ['Update Theme'] },
    '/user/settings/account': {
      risky: [
        '$#old_password = demo-password-1 >> $#password = demo-password-1 >> $#retype = demo-password-1 >> $form[action$=account] button',
      ],
    },
    '/-/admin': {
      harmless: ['Identity & Access', 'Configuration'],
      risky: ['$button[value=delete_repo_archives]', '$button[value=git_gc_repos]'],
    },
    '/-/admin/users/2/edit': {
      ordinary: ['$#full_name = A Guest >> Update User Account'],
      risky: [
        '$input[name=admin] + label, label:has(+ input[name=admin]) >> Update User Account',
        '$[data-modal="#delete-user-modal"] >> ' + YES,
      ],
    },
  },
};
