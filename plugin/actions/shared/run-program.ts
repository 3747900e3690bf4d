import spawn from 'cross-spawn';

const MAX_OUTPUT_CHARS = 5_000_000;

export interface ProgramResult {
  code: number;
  stdout: string;
  stderr: string;
  timedOut: boolean;
}

/** With no shell, so that each argument stays one. The code is -1 when it did not exit by itself. */
export function runProgram(
  program: string,
  args: string[],
  timeoutMs: number,
  signal?: AbortSignal,
): Promise<ProgramResult> {
  const timeout = AbortSignal.timeout(timeoutMs);
  const child = spawn(program, args, {
    signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    killSignal: 'SIGKILL',
    stdio: ['ignore', 'pipe', 'pipe'],
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', NO_COLOR: '1' },
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name]?.setEncoding('utf8').on('data', (chunk: string) => {
      if (output[name].length < MAX_OUTPUT_CHARS) output[name] += chunk;
    });
  }
  return new Promise((resolve) => {
    child.once('error', ({ message }) =>
      resolve({
        ...output,
        stderr: `${output.stderr}${message}`,
        code: -1,
        timedOut: timeout.aborted,
      }),
    );
    child.once('close', (code) => resolve({ ...output, code: code ?? -1, timedOut: false }));
  });
}
