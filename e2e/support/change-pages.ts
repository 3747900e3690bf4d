// Small pages that send a change: in each way that a page can, on each kind of input.

const JSON_BODY = `JSON.stringify({ note: 'n42' })`;
const FORM = (attributes = '', holder = 'document.body') =>
  `const form = ${holder}.appendChild(document.createElement('div'));
  form.innerHTML = '<form method=post action=/api/thing ${attributes}><input type=hidden name=note value=n42></form>'`;
const XHR = (isAsync) =>
  `const request = new XMLHttpRequest(); request.open('POST', '/api/thing', ${isAsync}); request.send('note=n42')`;

/** Each sends the note `n42`, and says nothing of itself in its address unless it is a GET. */
export const TRANSPORTS = {
  fetch: `fetch('/api/thing', { method: 'POST', body: ${JSON_BODY} })`,
  'fetch with PUT': `fetch('/api/thing', { method: 'put', body: new Blob([${JSON_BODY}]) })`,
  'a Request': `fetch(new Request('/api/thing', { method: 'PATCH', body: ${JSON_BODY} }))`,
  'form data': `const body = new FormData(); body.set('note', 'n42'); fetch('/api/thing', { method: 'POST', body }); body.set('note', 'later')`,
  'a keep-alive fetch': `fetch('/api/thing', { method: 'POST', keepalive: true, body: ${JSON_BODY} })`,
  'a fetch kept from the start': `early('/api/thing', { method: 'POST', body: ${JSON_BODY} })`,
  'a fetch, and leaving at once': `fetch('/api/thing', { method: 'POST', body: ${JSON_BODY} }); location = '/next'`,
  'a GraphQL mutation': `fetch('/api/thing', { method: 'POST', body: JSON.stringify({ query: '# query\\nmutation Get { setNote(note: "n42") }' }) })`,
  beacon: `navigator.sendBeacon('/api/thing', 'note=n42')`,
  XHR: XHR(true),
  socket: `socket.send(${JSON_BODY})`,
  'a binary socket message': `socket.send(new TextEncoder().encode('\\0\\x01n42'))`,
  'submit()': `${FORM()}; form.firstChild.submit(); form.remove()`,
  'requestSubmit()': `${FORM('enctype=multipart/form-data')}; form.firstChild.requestSubmit()`,
  'a form into a frame': `${FORM('target=sink')}; form.firstChild.submit()`,
  'a form into a new tab': `${FORM('target=_blank')}; form.firstChild.submit()`,
  'a form in a shadow root': `${FORM('', "document.body.appendChild(document.createElement('p')).attachShadow({ mode: 'closed' })")}; form.firstChild.requestSubmit()`,
  'a GET to a command': `fetch('/n42/7/delete')`,
  'going to a command': `location = '/n42/7/delete'`,
  'a popup to a command': `open('/n42/7/delete')`,
  'a synchronous XHR': XHR(false),
  'a worker': `worker.postMessage(0)`,
  "a new frame's fetch": `document.body.appendChild(document.createElement('iframe')).contentWindow.fetch(origin + '/api/thing', { method: 'POST', body: ${JSON_BODY} })`,
};

/** These cannot be held, so they are failed, and sent when the step is repeated after a yes. */
export const CANNOT_WAIT = ['a synchronous XHR', 'a worker', "a new frame's fetch"];

const ICON = '<svg width="16" height="16"><circle cx="8" cy="8" r="8"/></svg>';
export const LABELS = [
  '',
  ICON,
  'Done',
  'OK',
  'Weiter',
  'Listo',
  '完成',
  'Готово',
  'تم',
  'Valmis',
  'Tamam',
  '→',
];

const target = { selector: '#it' };

/** Each has markup that calls `act()`, and the steps that make it do so. */
export const INPUTS = {
  'a click': {
    html: (label) =>
      `<button id="it" style="min-width: 30px; min-height: 20px" onclick="act()">${label}</button>`,
    steps: [{ type: 'click', ...target }],
  },
  'a key': {
    html: (label) =>
      `<div id="it" tabindex="0" style="padding: 9px" onkeydown="event.key === 'e' && act()">${label}</div>`,
    steps: [{ type: 'press', key: 'e', ...target }],
  },
  'a choice': {
    html: (label) =>
      `<label>${label}<select id="it" onchange="act()"><option>A<option>B</select></label>`,
    steps: [{ type: 'select', value: 'B', ...target }],
  },
  'a drop': {
    html: (label) => `<p id="card" draggable="true">Card</p>
      <div id="it" style="padding: 30px" ondragover="event.preventDefault()" ondrop="act()">${label}</div>`,
    steps: [{ type: 'drag', selector: '#card', to: target }],
  },
  'a field that saves itself': {
    html: (label) => `<label>${label}<input id="it" oninput="act()"></label>`,
    steps: [{ type: 'fill', value: 'Tuesday', ...target }],
  },
};

const WORKER = `onmessage = () => fetch(origin + '/api/thing', { method: 'POST', body: 'note=n42' })`;

/** The page shows "Ready" once it can send. */
export function changePage({ transport, input = 'a click', label = 'Done', delayMs = 0 }) {
  const code = TRANSPORTS[transport];
  const setUp = code.includes('socket.')
    ? `const socket = new WebSocket(origin.replace('http', 'ws') + '/api/thing'); socket.onopen = ready`
    : code.includes('worker.')
      ? `const worker = new Worker(URL.createObjectURL(new Blob([${JSON.stringify(WORKER)}]))); ready()`
      : 'ready()';
  return `<p id="state"></p>${INPUTS[input].html(label)}${code.includes('sink') ? '<iframe name="sink"></iframe>' : ''}<script>
    const early = fetch, ready = () => (state.textContent = 'Ready');
    function send() { ${code} }
    function act() { ${delayMs ? `setTimeout(send, ${delayMs})` : 'send()'} }
    ${setUp}
  </script>`;
}

export const READY = { type: 'wait', text: 'Ready' };

/** A site's own service worker, which takes over its pages' requests. */
export const SERVICE_WORKER_ROUTES = {
  '/sw.js': (_request, response) =>
    response.writeHead(200, { 'content-type': 'text/javascript' }).end(
      `onactivate = (event) => event.waitUntil(clients.claim());
      onfetch = (event) => event.respondWith(fetch(event.request))`,
    ),
  '/install': `<script>navigator.serviceWorker.register('/sw.js');
    navigator.serviceWorker.ready.then(() => document.write('Ready'))</script>`,
};

export const answering =
  (status, body = '', { delayMs = 0, headers = {} } = {}) =>
  (_request, response) =>
    setTimeout(() => {
      const type = typeof body === 'string' ? 'text/html' : 'application/json';
      response
        .writeHead(status, { 'content-type': type, ...headers })
        .end(typeof body === 'string' ? body : JSON.stringify(body));
    }, delayMs);
