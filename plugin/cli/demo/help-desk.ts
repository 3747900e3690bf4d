import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { formPage, listPage, signInPage, type Ticket, ticketPage } from './help-desk-pages.ts';

export const ACCOUNT = { user: 'demo', password: 'open-sesame' };

function show(response: ServerResponse, html: string, status = 200): void {
  response.writeHead(status, { 'content-type': 'text/html; charset=utf-8' }).end(html);
}

function redirect(response: ServerResponse, location: string): void {
  response.writeHead(303, { location }).end();
}

/** A small site behind a sign-in, which keeps its data in memory. */
export class HelpDesk {
  readonly tickets: Ticket[] = [];
  readonly #userByToken = new Map<string, string>();

  respond(request: IncomingMessage, response: ServerResponse, body: string): void {
    const route = `${request.method} ${request.url?.split('?')[0]}`;
    const form = new URLSearchParams(body);
    if (route === 'GET /sign-in') return show(response, signInPage(false));
    if (route === 'POST /sign-in') return this.#signIn(response, form);

    const token = /\bdesk=([\w-]+)/.exec(request.headers.cookie ?? '')?.[1];
    const user = this.#userByToken.get(token ?? '');
    if (!user) return redirect(response, '/sign-in');
    if (route === 'GET /') return show(response, listPage(user, this.tickets));
    if (route === 'GET /tickets/new') return show(response, formPage(user));
    if (route === 'POST /tickets') return this.#create(response, user, form);

    const ticket = this.tickets.find(({ id }) => route === `GET /tickets/${id}`);
    if (ticket) show(response, ticketPage(ticket));
    else show(response, '<title>Not found</title><h1>Not found</h1>', 404);
  }

  #signIn(response: ServerResponse, form: URLSearchParams): void {
    if (form.get('user') !== ACCOUNT.user || form.get('password') !== ACCOUNT.password) {
      return show(response, signInPage(true), 403);
    }
    const token = randomUUID();
    this.#userByToken.set(token, ACCOUNT.user);
    response.setHeader('set-cookie', `desk=${token}; HttpOnly; SameSite=Lax; Max-Age=3600`);
    redirect(response, '/');
  }

  #create(response: ServerResponse, user: string, form: URLSearchParams): void {
    const id = this.tickets.length + 1;
    const field = (name: string): string => form.get(name) ?? '';
    this.tickets.push({
      id,
      user,
      title: field('title'),
      category: field('category'),
      details: field('details'),
      urgent: form.has('urgent'),
    });
    redirect(response, `/tickets/${id}`);
  }
}
