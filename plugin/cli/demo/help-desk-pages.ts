export interface Ticket {
  id: number;
  user: string;
  title: string;
  category: string;
  details: string;
  urgent: boolean;
}

const CATEGORIES = ['Question', 'Billing', 'Bug'];

const STYLE = `
  body { font: 16px/1.5 system-ui, sans-serif; max-width: 40rem; margin: 2rem auto; padding: 0 1rem }
  nav { display: flex; gap: 1rem; border-bottom: 1px solid #ccc; padding-bottom: .5rem }
  label { display: block; margin: .75rem 0 }
  input:not([type=checkbox]), textarea, select { display: block; width: 100%; font: inherit }
  th, td { text-align: left; padding-right: 1.5rem }`;

function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function page(title: string, body: string, user?: string): string {
  const navigation = user
    ? `<nav><a href="/">Tickets</a> <a href="/tickets/new">New ticket</a> <span>Signed in as ${escapeHtml(user)}</span></nav>`
    : '';
  return `<!doctype html><html lang="en"><meta charset="utf-8"><title>${title}</title>
    <style>${STYLE}</style>${navigation}<h1>${title}</h1>${body}`;
}

export function signInPage(failed: boolean): string {
  return page(
    'Help desk sign-in',
    `${failed ? '<p role="alert">The user name or the password is wrong.</p>' : ''}
    <form method="post" action="/sign-in">
      <label>User name <input name="user" required></label>
      <label>Password <input name="password" type="password" required></label>
      <button>Sign in</button>
    </form>`,
  );
}

export function listPage(user: string, tickets: Ticket[]): string {
  const rows = tickets.map(
    ({ id, title, category }) =>
      `<tr><td><a href="/tickets/${id}">${escapeHtml(title)}</a><td>${escapeHtml(category)}`,
  );
  const table = `<table><tr><th>Title<th>Category${rows.join('')}</table>`;
  return page('Tickets', rows.length > 0 ? table : '<p>You have no tickets.</p>', user);
}

export function formPage(user: string): string {
  const options = CATEGORIES.map((category) => `<option>${category}`).join('');
  return page(
    'New ticket',
    `<form method="post" action="/tickets">
      <label>Title <input name="title" required></label>
      <label>Category <select name="category">${options}</select></label>
      <label>Details <textarea name="details" rows="4"></textarea></label>
      <label><input name="urgent" type="checkbox"> Urgent</label>
      <button>Create ticket</button>
    </form>`,
    user,
  );
}

export function ticketPage({ id, user, title, category, details, urgent }: Ticket): string {
  const facts = `${escapeHtml(category)}${urgent ? ', urgent' : ''}`;
  return page(
    `Ticket ${id}`,
    `<p role="status">Opened by ${escapeHtml(user)}</p>
    <h2>${escapeHtml(title)}</h2><p>${facts}</p><p>${escapeHtml(details)}</p>`,
    user,
  );
}
