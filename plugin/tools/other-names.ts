// The tools of other DSH browser plugins, with our action for each. The index and the docs read this.

type Counterpart = [theirs: string, ours: string, difference?: string];

export const BROWSER_USE: Counterpart[] = [
  ['browser_start', 'target.open', 'No start is needed.'],
  ['browser_observe', 'observe.read', '`format: markdown` is `sections: ["content"]`.'],
  ['browser_goto', 'target.open'],
  ['browser_refresh', 'target.reload', 'A form is never sent again.'],
  ['browser_restore_state', 'target.restore'],
  ['browser_new_tab', 'target.open', 'With `newTab: true`, and a URL.'],
  ['browser_switch_tab', 'target.select'],
  ['browser_close_tab', 'target.close'],
  [
    'browser_click',
    'act.click',
    '`elementIndex` is `ref`; `expectText` and `expectUrl` are `expect`.',
  ],
  ['browser_input', 'act.fill', '`act.type` appends. `pressEnter` is a `press` step.'],
  ['browser_reveal_offscreen', 'act.scroll', 'With `to`.'],
  ['browser_scroll_next_screen', 'act.scroll', 'With `direction`.'],
  ['browser_scroll_to_page', 'act.scroll', 'With `page`.'],
  ['browser_execute_script', 'script.evaluate', '`script` is `expression`.'],
  ['browser_view_elements', 'observe.screenshot', 'With `refs`.'],
  ['browser_wait', 'act.wait'],
  ['browser_define_task', 'evidence.define_task', 'Only a turn that has defined a task is held.'],
  [
    'browser_record_facts',
    'evidence.record_facts',
    "By `sourceRef` only. A `recordId` in one is a row's number.",
  ],
  ['browser_check_coverage', 'evidence.check_coverage'],
  ['browser_recall', 'evidence.recall', '`query` searches the pages too.'],
];

export const BROWSER_AGENT: Counterpart[] = [
  ['browser_open', 'target.open'],
  ['browser_tabs', 'target.list', 'Also `target.select` and `target.close`.'],
  ['browser_click', 'act.click', 'The nth match is `index` with `indexReason`.'],
  ['browser_input', 'act.fill', 'Its mode "type" is `act.type`.'],
  ['browser_hover', 'act.hover'],
  ['browser_scroll', 'act.scroll'],
  ['browser_eval', 'script.evaluate', 'It needs the `script` level.'],
  ['browser_snapshot', 'observe.html'],
  ['browser_html_query', 'observe.query'],
  ['browser_network', 'inspect.requests', 'Credentials are masked.'],
  ['browser_console', 'inspect.console'],
];

export function counterpartOf(name: string): Counterpart | undefined {
  const wanted = `browser_${name
    .trim()
    .toLowerCase()
    .replace(/^browser_/, '')}`;
  return [...BROWSER_USE, ...BROWSER_AGENT].find(([theirs]) => theirs === wanted);
}
