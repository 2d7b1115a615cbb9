import { useState } from 'preact/hooks';
import type { ChangedTool } from '../../approval/stages/pins/pins.js';
import { messageOf } from '../../base/errors.js';
import { plural } from '../../base/text/visible.js';
import { Diff } from './diff.js';
import { ErrorNote } from './error-note.js';
import { post } from './server.js';
import { SteadyButton } from './steady.js';
import { Text } from './text.js';
import { workNow } from './use-work.js';
import { draftedIn } from './work.js';

function Update({ server, changes }: { server: string; changes: ChangedTool[] }) {
  const [error, setError] = useState('');
  const digests = changes.map(({ digest }) => digest);
  const refused = changes.every((change) => change.refused);
  const button = (verb: string, label: string) => (
    <SteadyButton
      chord="press"
      subject={digests.join()}
      onPress={() =>
        post(`pins/${verb}`, { server, digests, except: draftedIn(workNow()) }).catch((thrown) =>
          setError(messageOf(thrown)),
        )
      }
    >
      {label}
    </SteadyButton>
  );
  return (
    <details class="banner update">
      <summary>
        <Text>{`The server ${server} changed ${plural(changes.length, 'tool')}. ${refused ? 'The update was refused' : 'Review the update'}`}</Text>
      </summary>
      {changes.map(({ tool, digest, diff }) => (
        <figure key={digest}>
          <figcaption>
            <Text>{tool}</Text>
          </figcaption>
          <Diff text={diff} />
        </figure>
      ))}
      <p>
        Accepting lets calls run that wait only for this, unless you have begun to change their cards.
        {refused || ' Refusing denies those that wait.'}
      </p>
      <div class="group">
        {button('accept', 'Accept update')}
        {refused || button('refuse', 'Refuse update')}
      </div>
      {error && <ErrorNote>{error}</ErrorNote>}
    </details>
  );
}

/** Tools whose definitions differ from the pinned ones, by server. */
export function Updates({ changes }: { changes: ChangedTool[] }) {
  const servers = [...new Set(changes.map(({ server }) => server))];
  return (
    <>
      {servers.map((server) => (
        <Update key={server} server={server} changes={changes.filter((change) => change.server === server)} />
      ))}
    </>
  );
}
