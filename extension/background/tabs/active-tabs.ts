/** For each window, its active tab and the one that was active before. */
export const activations = new Map<number, { tabId: number; previous?: number }>();
