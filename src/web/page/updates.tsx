import { useRef } from 'preact/hooks';
import { messageOf } from '../../errors.js';
import type { ChangedTool } from '../../inbox/pins.js';
import { plural } from '../../text/visible.js';
import { post } from './server.js';
import { Diff, Text } from './text.js';
import { useSteady } from './use-steady.js';

type OnError = (message: string) => void;

function Update({ server, changes, onError }: { server: string; changes: ChangedTool[]; onError: OnError }) {
  const digests = changes.map(({ digest }) => digest);
  const button = useRef<HTMLButtonElement>(null);
  const steady = useSteady(button, digests.join());
  return (
    <details class="banner">
      <summary>
        <Text>{`The server ${server} changed ${plural(changes.length, 'tool')}. Review the update`}</Text>
      </summary>
      {changes.map(({ tool, digest, diff }) => (
        <figure key={digest}>
          <figcaption>
            <Text>{tool}</Text>
          </figcaption>
          <Diff text={diff} />
        </figure>
      ))}
      <button
        ref={button}
        type="button"
        disabled={!steady}
        onClick={() => post('pins/accept', { server, digests }).catch((error) => onError(messageOf(error)))}
      >
        Accept update
      </button>
    </details>
  );
}

/** Tools whose definitions differ from the pinned ones, by server. */
export function Updates({ changes, onError }: { changes: ChangedTool[]; onError: OnError }) {
  const servers = [...new Set(changes.map(({ server }) => server))];
  return (
    <>
      {servers.map((server) => (
        <Update
          key={server}
          server={server}
          changes={changes.filter((change) => change.server === server)}
          onError={onError}
        />
      ))}
    </>
  );
}
