import { TELL } from './acting.ts';

export const EVERY_ACTION_PAGE = `${TELL}<button id="button" onclick="tell('click')">Count</button>
<input id="field" oninput="tell('=' + this.value)" onkeydown="event.key === 'Escape' && tell('escape')">
<input id="lazy" readonly onfocus="requestAnimationFrame(() => this.readOnly = false)" onblur="this.readOnly = true" oninput="tell('lazy ' + this.value)">
<select id="size" onchange="tell(this.value)"><option>even<option>odd</select>
<input id="box" type="checkbox" onchange="tell(this.checked)">
<p id="tip" onmouseenter="event.buttons || tell('hover')">Tip</p>
<p id="card" draggable="true">Card</p>
<p id="zone" ondragover="return false" ondrop="tell('drop'); return false">Zone</p>`;

/** One step of each kind, with what the page's server hears of it. Rounds count from 1. */
export function everyAction(round) {
  const isOdd = round % 2 === 1;
  const parity = isOdd ? 'odd' : 'even';
  const action = (type, id, args, ...told) => ({
    step: { type, selector: `#${id}`, ...args },
    told,
  });
  return [
    action('click', 'button', {}, 'click'),
    action('fill', 'field', { value: `r${round}` }, `=r${round}`),
    action('type', 'field', { value: 'ab' }, `=r${round}a`, `=r${round}ab`),
    action('press', 'field', { key: 'Escape' }, 'escape'),
    action('clear', 'field', {}, '='),
    action('fill', 'lazy', { value: parity }, `lazy ${parity}`),
    action('select', 'size', { value: parity }, parity),
    action('check', 'box', { checked: isOdd }, String(isOdd)),
    action('hover', 'tip', {}, 'hover'),
    action('drag', 'card', { to: { selector: '#zone' } }, 'drop'),
  ];
}
