const BAR_WIDTH = 24;

/** On standard error: one line that is redrawn in a terminal, and a line for each step elsewhere. */
export function showProgress(done: number, total: number, note = ''): void {
  const filled = Math.round((BAR_WIDTH * done) / Math.max(1, total));
  const line = `[${'#'.repeat(filled).padEnd(BAR_WIDTH, '-')}] ${done}/${total} ${note}`.trimEnd();
  const { stderr } = process;
  if (!stderr.isTTY) return void stderr.write(`${line}\n`);
  stderr.cursorTo(0);
  stderr.clearLine(0);
  stderr.write(done === total ? `${line}\n` : line);
}
