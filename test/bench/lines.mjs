/** Calls back with the lines that each read completes. */
export function onLines(stream, handle) {
  let held = [];
  stream.on('data', (chunk) => {
    const end = chunk.lastIndexOf(0x0a);
    if (end < 0) return held.push(chunk);
    const text = Buffer.concat([...held, chunk.subarray(0, end)]).toString();
    held = [chunk.subarray(end + 1)];
    handle(text.split('\n'));
  });
}
