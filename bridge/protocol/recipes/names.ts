/** A name for an input or an output, from the words of its field. */
export function nameFor(field: string | undefined, taken: { name: string }[]): string {
  const stem =
    field
      ?.toLowerCase()
      .match(/\p{L}[\p{L}\p{N}]*/gu)
      ?.slice(0, 4)
      .join('_')
      .slice(0, 36) ?? 'value';
  let name = stem;
  for (let count = 2; taken.some((spec) => spec.name === name); count += 1) {
    name = `${stem}_${count}`;
  }
  return name;
}
