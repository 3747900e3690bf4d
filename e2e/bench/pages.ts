const list = (count, make) => Array.from({ length: count }, (_, at) => make(at + 1));

export const ROW_ELEMENTS = 10;
export const SLOW_ANSWER = 'Balance 42';

export function tablePage(elements) {
  const row = (
    at,
  ) => `<tr><td><input type="checkbox" aria-label="Select ${at}"><td><a href="/o/${at}">Order ${at}</a>
    <td>Customer ${(at * 37) % 1000}<td>${((at * 7919) % 90_000) / 100}<td>Shipped<td><button>Edit</button>`;
  return `<title>Orders</title><h1>Orders</h1><p id="state">Not refreshed</p>
    <button onclick="state.textContent = 'Refreshed just now'">Refresh</button>
    <table><tr><th>Pick<th>Order<th>Customer<th>Total<th>Status<th>Action${list(elements / ROW_ELEMENTS, row).join('')}</table>`;
}

const TEXTS = list(8, (at) => ({
  type: 'fill',
  role: 'textbox',
  name: `Field ${at}`,
  value: `Value ${at}`,
}));

export const FIELDS = [
  ...TEXTS,
  { type: 'select', role: 'combobox', name: 'Size', value: 'Large' },
  { type: 'check', role: 'checkbox', name: 'Gift', value: 'true' },
];

export const FORM_PAGE = `<title>Form</title><form>
  ${TEXTS.map(({ name }) => `<p><label>${name} <input name="text"></label>`).join('')}
  <p><select aria-label="Size" name="size"><option>Small<option>Large</select>
  <p><input type="checkbox" aria-label="Gift" name="gift" value="true"></form>`;

export const FETCH_PAGE = `<title>Balance</title><p id="shown">Not asked</p><button onclick="
  shown.textContent = 'Loading';
  fetch('/slow').then((response) => response.text()).then((text) => shown.textContent = text)">Check</button>`;

export const CLOCK_PAGE = `<title>Clock</title><p id="clock"><p id="shown">Not asked</p>
  <button onclick="shown.textContent = 'Checked'">Check</button>
  <script>setInterval(() => (clock.textContent = Date.now()), 16)</script>`;
