// Plain JavaScript, so that Node can start it from the sources as well as from the build.
import { parentPort } from 'node:worker_threads';
import { format, init, parse } from '@guanmingchiu/sqlparser-ts';

/** Positions and absent parts are most of a tree, and the main thread would pay for them. */
function lean(key, value) {
  const absent = value === false || (value?.length === 0 && key !== 'args');
  return absent || key === 'span' || key.endsWith('token') ? undefined : value;
}

function read({ text, dialect }) {
  try {
    return { trees: JSON.stringify(parse(text, dialect), lean) ?? '[]', printed: format(text, dialect) };
  } catch (error) {
    if (error.message.startsWith('sql parser error')) return undefined;
    // Anything else is a trap, which leaves the parser's memory corrupt. It ends the thread.
    throw error;
  }
}

await init();
parentPort.on('message', (sources) => parentPort.postMessage(sources.map(read)));
parentPort.postMessage('ready');
