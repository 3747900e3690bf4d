/* global document, window */
import { createElement as h, useState } from 'react';
import { createRoot } from 'react-dom/client';
import Select from 'react-select';
import AsyncSelect from 'react-select/async';

const optionsOf = (...labels) => labels.map((label) => ({ label, value: label.toLowerCase() }));
const FRUIT = optionsOf('Apple', 'Berry', 'Cherry');
const findCities = (text) =>
  new Promise((resolve) => {
    const found = optionsOf('Oslo', 'Osaka').filter(({ label }) => label.startsWith(text));
    setTimeout(() => resolve(found), 200);
  });

function Form() {
  const [state, setState] = useState({ name: '', day: '', fruit: null, basket: [], city: null });
  const set = (key) => (value) => setState((before) => ({ ...before, [key]: value }));
  const field = (key, type) =>
    h('input', {
      type,
      'aria-label': key,
      value: state[key],
      onChange: (event) => set(key)(event.target.value),
    });
  const dropdown = (kind, key, props) =>
    h(kind, {
      'aria-label': key,
      value: state[key],
      onChange: set(key),
      menuPortalTarget: document.body,
      ...props,
    });
  const report = () => window.tell(JSON.stringify(state, (_key, value) => value?.value ?? value));
  return h(
    'div',
    null,
    h('button', { onClick: report }, 'Report'),
    field('name', 'text'),
    field('day', 'date'),
    dropdown(Select, 'fruit', { options: FRUIT }),
    dropdown(Select, 'basket', { options: FRUIT, isMulti: true }),
    dropdown(AsyncSelect, 'city', { loadOptions: findCities }),
  );
}

createRoot(document.getElementById('root')).render(h(Form));
