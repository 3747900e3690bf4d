export interface GraphqlOperation {
  name: string;
  /** A persisted operation does not say what it is. */
  type: 'query' | 'mutation' | 'persisted';
}

const TEXTS_AND_COMMENTS = /"""[^]*?(?:"""|$)|"(?:[^"\\\n]|\\.)*"?|#.*/g;
/** A request with any other key only holds a query, as one that saves it does. */
const ENVELOPE =
  /^((payload|operations)\.)?(query|variables|operationName|extensions)(\.|$)|^(id|type|map|\d+)(\.|$)/;
const DOCUMENT_START = /^\s*(\{|(query|mutation|subscription|fragment)\b[^{]*\{)/;

function operationIn(source: string): GraphqlOperation | undefined {
  const code = source.replace(TEXTS_AND_COMMENTS, ' ');
  if (!DOCUMENT_START.test(code)) return undefined;
  // One document can hold both, and its mutation's field says more than the name that the page gave it.
  const mutation = /\bmutation\b[^{]*(?:\{\s*(?:\w+\s*:\s*)?(\w{0,60}))?/.exec(code);
  if (mutation) return { type: 'mutation', name: mutation[1] ?? '' };
  return { type: 'query', name: /\{\s*(\w{0,60})/.exec(code)?.[1] ?? '' };
}

/** Undefined unless the fields are those of a GraphQL request, or of a batch of nothing else. */
export function graphqlOf(
  fields: { name: string; value: string }[],
): GraphqlOperation[] | undefined {
  const calls = Map.groupBy(fields, ({ name }) => /^\d+\./.exec(name)?.[0] ?? '');
  const operations = [...calls].map(([prefix, own]): GraphqlOperation | undefined => {
    const valueOf = (key: RegExp): string | undefined =>
      own.find(({ name }) => key.test(name.slice(prefix.length)))?.value;
    if (!own.every(({ name }) => ENVELOPE.test(name.slice(prefix.length)))) return undefined;
    const source = valueOf(/^((payload|operations)\.)?query$/);
    if (source !== undefined) return operationIn(source);
    const name = valueOf(/^operationName$/);
    return name && /^\w{1,60}$/.test(name) ? { type: 'persisted', name } : undefined;
  });
  return operations.length > 0 && operations.every((each) => each !== undefined)
    ? operations
    : undefined;
}
