/* global document, window */
import { createElement as h, useState } from 'react';
import { createRoot } from 'react-dom/client';
import Creatable from 'react-select/creatable';

const option = (label) => ({ label, value: label });

function Form() {
  const [tags, setTags] = useState(window.data.tags.map(option));
  return h(
    'div',
    { style: { width: 560 } },
    h('label', { htmlFor: 'tags' }, 'Tags'),
    h(Creatable, {
      inputId: 'tags',
      isMulti: true,
      value: tags,
      onChange: setTags,
      options: ['news', 'guide'].map(option),
    }),
    h(
      'p',
      null,
      h(
        'button',
        { onClick: () => window.save({ tags: tags.map(({ value }) => value) }) },
        'Save article',
      ),
    ),
  );
}

createRoot(document.getElementById('root')).render(h(Form));
