/** An amount, with or without a currency sign and thousands separators. */
function amountOf(text: string): number | undefined {
  const bare = text.replace(/[\p{Sc}\s%]/gu, '');
  const isAmount = /^[-+]?(\d+|\d{1,3}(,\d{3})+)(\.\d+)?$/.test(bare) && bare.length < 16;
  return isAmount ? Number(bare.replaceAll(',', '')) : undefined;
}

/** Marks what gives a number its size: a minus sign, and a decimal point or comma. */
function withNumbersMarked(text: string): string {
  return text
    .replace(/(?<![\p{L}\p{N})])[-−](?=\p{Sc}?\d)/gu, 'minus')
    .replace(/\d+(?:[.,]\d+)+/g, (number) => {
      const marks = number.replace(/\d/g, '');
      const isGrouping = /^(\.{2,}|,{2,})$/.test(marks) || /^\d+,\d{3}$/.test(number);
      return isGrouping ? number : number.replace(/[.,](?=\d+$)/, 'point');
    });
}

/** A mask may change a number's punctuation. In words, only spaces, dashes and case are free. */
function essenceOf(text: string): string {
  const free = /\p{L}/u.test(text) ? /[\p{Z}\p{Pd}\s\u200b]/gu : /[\p{P}\p{Z}\s+\u200b]/gu;
  return withNumbersMarked(text).replace(free, '').toLowerCase();
}

/** Whether a field holds what was written to it, that in another format, or something else. */
export function compareValues(written: string, held: string): 'same' | 'reformatted' | 'different' {
  if (written.replace(/\r\n?/g, '\n') === held) return 'same';
  // "1050" and "10.50" have the same digits, and are not the same payment.
  const [writtenAmount, heldAmount] = [amountOf(written), amountOf(held)];
  if (writtenAmount !== undefined && heldAmount !== undefined) {
    return writtenAmount === heldAmount ? 'reformatted' : 'different';
  }
  const isWiped = held.trim() === '' && written.trim() !== '';
  return !isWiped && essenceOf(written) === essenceOf(held) ? 'reformatted' : 'different';
}

/** Whether a field holds what was typed into it, among whatever else and in whatever format. */
export function holdsPart(held: string, typed: string): boolean {
  return (
    held.includes(typed) || (essenceOf(typed) !== '' && essenceOf(held).includes(essenceOf(typed)))
  );
}
