import { PNG } from 'pngjs';

export async function screenshot(agent, args = {}) {
  const { content } = await agent.client.callTool({
    name: 'browser_call',
    arguments: { action: 'observe.screenshot', args },
  });
  const [{ text }, ...blocks] = content;
  if (blocks.length === 0) throw new Error(text);
  return { text, images: blocks.map(({ data }) => PNG.sync.read(Buffer.from(data, 'base64'))) };
}

export function pixelAt({ data, width }, x, y) {
  const start = (y * width + x) * 4;
  return data.toString('hex', start, start + 3);
}

export function coloursIn({ data }) {
  const colours = new Set();
  for (let start = 0; start < data.length; start += 4) {
    colours.add(data.toString('hex', start, start + 3));
  }
  return colours;
}
