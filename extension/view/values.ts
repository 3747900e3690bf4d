/** An amount, with or without a currency sign and thousands separators. */
function amountOf(text: string): number | undefined {
  const bare = text.replace(/[\p{Sc}\s%]/gu, '');
  const isAmount = /^[-+]?(\d+|\d{1,3}(,\d{3})+)(\.\d+)?$/.test(bare) && bare.length < 16;
  return isAmount ? Number(bare.replaceAll(',', '')) : undefined;
}

/** Whether a field holds what was written to it, that in another format, or something else. */
export function compareValues(written: string, held: string): 'same' | 'reformatted' | 'different' {
  if (written.replace(/\r\n?/g, '\n') === held) return 'same';
  // "1050" and "10.50" have the same digits, and are not the same payment.
  const [writtenAmount, heldAmount] = [amountOf(written), amountOf(held)];
  if (writtenAmount !== undefined && heldAmount !== undefined) {
    return writtenAmount === heldAmount ? 'reformatted' : 'different';
  }
  const essence = (text: string): string =>
    text.replace(/[\p{P}\p{Z}\s+\u200b]/gu, '').toLowerCase();
  const isWiped = held.trim() === '' && written.trim() !== '';
  return !isWiped && essence(written) === essence(held) ? 'reformatted' : 'different';
}
