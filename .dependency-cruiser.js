// Which folder may import which. docs/architecture.md explains the layers.

/** Top first. A layer imports only from those below it, and not from the others in its row. */
const LAYERS = {
  'extension/background': [
    ['worker.ts'],
    ['events'],
    ['callers'],
    ['runs'],
    ['calls'],
    ['recipes', 'recording'],
    ['act', 'script'],
    ['files'],
    ['input'],
    ['capture', 'inspect'],
    ['observe', 'guard'],
    ['page'],
    ['tabs'],
    ['access'],
    ['stores'],
    ['sessions'],
    ['debugger'],
    ['platform'],
  ],
  'extension/content': [
    ['index.ts', 'record'],
    ['input', 'extract', 'capture', 'searches.ts'],
    ['snapshot'],
    ['locate'],
    ['dom'],
  ],
  'extension/panel': [
    ['main.tsx'],
    ['shell'],
    ['cards', 'chat', 'tasks', 'recipes', 'sites', 'settings'],
    ['parts'],
  ],
  extension: [
    ['background', 'content', 'messenger', 'wrappers', 'panel', 'offscreen'],
    ['risk'],
    ['messages'],
    ['view'],
  ],
  plugin: [
    ['cli'],
    ['dsh', 'mcp'],
    ['tools'],
    ['actions'],
    ['engine'],
    ['recipes', 'rows', 'evidence', 'policy'],
    ['files'],
    ['config'],
  ],
};

const WORKER = '^extension/background';
/** The folders that make up the gate, or lie under it. All the others hold handlers. */
const GATE = `${WORKER}/(events|input|guard|page|tabs|sessions|debugger)/`;
/** What would let a handler skip a check. Their types may be imported anywhere. */
const GATE_ONLY = [
  'debugger/tab-debugger',
  'page/(hand-out|frame|frame-tree|loading)',
  'input/(input|delivery)',
].map((file) => `${WORKER}/${file}\\.ts$`);

function forbid(name, from, to) {
  return { name, severity: 'error', from, to };
}

function rulesOf([root, rows]) {
  const pathOf = (names) => `^${root}/(${names.join('|')})(/|$)`;
  const upward = rows.flatMap((row, index) =>
    row.flatMap((name) => {
      const others = [...rows.slice(0, index).flat(), ...row.filter((other) => other !== name)];
      // The worker imports the scripts for pages only as file names to inject.
      const to = {
        path: pathOf(others),
        pathNot: '^extension/(content|content/record|messenger|wrappers)/index\\.ts',
      };
      return others.length > 0 ? [forbid('layers', { path: pathOf([name]) }, to)] : [];
    }),
  );
  const unplaced = { path: `^${root}/`, pathNot: pathOf(rows.flat()) };
  return [...upward, forbid('in-no-layer', unplaced, {})];
}

export default {
  forbidden: [
    forbid('cycle', {}, { circular: true }),
    {
      ...forbid('folder-cycle', { path: '^plugin/actions/' }, { circular: true }),
      scope: 'folder',
    },
    ...Object.entries(LAYERS).flatMap(rulesOf),
    forbid(
      'round-the-gate',
      { pathNot: GATE },
      { path: GATE_ONLY, dependencyTypesNot: ['type-only'] },
    ),
    forbid('parts', { path: '^bridge/' }, { path: '^(plugin|extension|diagnostics)/' }),
    forbid('parts', { path: '^plugin/' }, { path: '^(extension|diagnostics)/' }),
    forbid(
      'parts',
      { path: '^(extension|bridge/protocol)/' },
      { path: '^(plugin|bridge)/', pathNot: '^bridge/protocol/' },
    ),
    forbid(
      'parts',
      { path: '^bridge/', pathNot: '^bridge/launcher/' },
      { path: '^bridge/launcher/' },
    ),
    forbid(
      'node-in-chrome',
      { path: '^(extension|bridge/protocol)/' },
      { dependencyTypes: ['core'] },
    ),
    forbid(
      'node-in-chrome',
      { path: '^(extension|bridge/protocol)/' },
      { path: 'node_modules/(@types/)?ws/' },
    ),
    forbid(
      'chrome-in-pure-code',
      { path: '^(extension/(view|risk|wrappers|background/(access|sessions))|bridge/protocol)/' },
      { path: 'webextension-polyfill' },
    ),
    forbid(
      'dsh-outside-host',
      { pathNot: '^plugin/dsh/(host/|client/host-types)' },
      { path: '@deepseek-ai/' },
    ),
  ],
  options: {
    tsPreCompilationDeps: true,
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '\\.test\\.ts$' },
  },
};
