export const MEBIBYTE = 1024 * 1024;

export function wordBytes(bytes: number): string {
  return bytes < MEBIBYTE ? `${bytes} bytes` : `${Number((bytes / MEBIBYTE).toFixed(1))} MiB`;
}
