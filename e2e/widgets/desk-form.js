/* global document, window */
import { createElement as h, useState } from 'react';
import { createRoot } from 'react-dom/client';
import Select from 'react-select';

const DESKS = {
  Berlin: ['Window 4', 'Quiet room'],
  Lisbon: ['Terrace 2', 'Library', 'Corner 7'],
  Madrid: ['Atrium'],
};
const options = (names) => names.map((label) => ({ label, value: label }));

function Form() {
  const [office, setOffice] = useState(null);
  const [desk, setDesk] = useState(null);
  const [day, setDay] = useState('');
  const field = (id, label, control) =>
    h(
      'div',
      { style: { margin: '12px 0', width: 360 } },
      h('label', { htmlFor: id }, label, ' '),
      control,
    );
  const onSubmit = (event) => {
    event.preventDefault();
    if (office && desk) {
      window.save(`desk ${office.value}|${desk.value}|${day}`, 'Your desk is booked');
    }
  };
  return h(
    'form',
    { onSubmit },
    field(
      'office',
      'Office',
      h(Select, {
        inputId: 'office',
        classNamePrefix: 'select',
        options: options(Object.keys(DESKS)),
        value: office,
        onChange: (chosen) => (setOffice(chosen), setDesk(null)),
      }),
    ),
    field(
      'desk',
      'Desk',
      h(Select, {
        inputId: 'desk',
        classNamePrefix: 'select',
        options: options(DESKS[office?.value] ?? []),
        value: desk,
        isDisabled: !office,
        onChange: setDesk,
      }),
    ),
    field(
      'day',
      'Day',
      h('input', {
        id: 'day',
        type: 'date',
        required: true,
        value: day,
        onChange: ({ target }) => setDay(target.value),
      }),
    ),
    h('button', null, 'Book'),
  );
}

createRoot(document.getElementById('root')).render(h(Form));
