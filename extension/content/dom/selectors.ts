// The one definition of each kind of element that several parts look for.

export const TABLE_ROWS = 'tr, [role=row]';
/** What stands for one thing among several: a row of a table, an item of a list, or an article of a feed. */
export const ROWS = `${TABLE_ROWS}, li, article, [role=listitem], [role=article]`;
export const ROW_ROLES = /^(row|listitem|article)$/;
export const DIALOGS = 'dialog, [role=dialog], [role=alertdialog], [aria-modal=true], .modal';
export const SUBMITTERS =
  'button:not([type=button], [type=reset]), input[type=submit], input[type=image]';
export const SCRIPTED_LINKS =
  '[role=button], [onclick], [data-method], [data-turbo-method], [hx-post], [hx-delete], [href=""]';
export const MAIN_HEADINGS = 'h1, h2, h3';
