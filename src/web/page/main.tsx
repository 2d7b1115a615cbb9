import { render } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../base/errors.js';
import { Bar } from './bar.js';
import { Conversations } from './conversations.js';
import { Grants } from './grants.js';
import { History } from './history.js';
import { KeyForm } from './key-form.js';
import { listenForKeys } from './keys.js';
import { Requests } from './requests.js';
import { go, TABS, useRoute } from './route.js';
import { post } from './server.js';
import { followSignInLink, onSignInChange, signOut } from './sign-in.js';
import { watchMoves } from './steady.js';
import { Text } from './text.js';
import { Tools } from './tools.js';
import { Updates } from './updates.js';
import { useInbox } from './use-inbox.js';
import { useWork } from './use-work.js';

const PAGE = 100;

const followLink = () => followSignInLink().then(() => '', messageOf);

function SignIn() {
  return (
    <div class="empty">
      <h2>Sign in to answer</h2>
      <p>
        Run <code>mcp-approval-proxy inbox</code> in a terminal. On a team's gateway, paste your approver key.
      </p>
      <KeyForm />
    </div>
  );
}

function App({ linkError }: { linkError: string }) {
  const work = useWork();
  const [limit, setLimit] = useState(PAGE);
  const route = useRoute();
  const { tab } = route;
  const [error, setError] = useState(linkError);
  const { inbox, connection } = useInbox(limit);
  const counts = { Waiting: inbox?.open, Remembered: inbox?.grants.length, Tools: 0, History: 0 };
  useEffect(() => {
    document.title = inbox?.open ? `(${inbox.open}) Approvals` : 'Approvals';
  }, [inbox?.open]);
  useEffect(() => {
    addEventListener('hashchange', () => followLink().then(setError));
    onSignInChange(() => setError(''));
  }, []);
  const changes = inbox?.changes.filter(({ refused }) =>
    refused ? tab === 'Remembered' : tab === 'Waiting' || tab === 'Tools',
  );

  return (
    <>
      <header class="top">
        <h1>
          <img src="icon.svg" alt="" width="22" height="22" /> Approvals
        </h1>
        {inbox && (
          <nav>
            {TABS.map((name) => (
              <button
                key={name}
                type="button"
                aria-current={name === tab && 'page'}
                onClick={() => {
                  go({ tab: name });
                  setError('');
                }}
              >
                {name} {counts[name] ? <span class="count">{counts[name]}</span> : null}
              </button>
            ))}
          </nav>
        )}
        {inbox && (
          <button type="button" class="sign-out" onClick={signOut}>
            <Text>{`Sign out ${inbox.approver ?? ''}`.trim()}</Text>
          </button>
        )}
      </header>
      <main>
        {[error, ...(inbox?.notices ?? [])].filter(Boolean).map((notice) => (
          <p key={notice} class="banner" role="alert">
            <Text>{notice}</Text>
          </p>
        ))}
        {inbox?.alerts.map(({ id, text }) => (
          <p key={id} class="banner line" role="alert">
            <span class="what">
              <span>
                <Text>{text}</Text>
              </span>
            </span>
            <button
              type="button"
              onClick={() => post(`alerts/${id}/dismiss`).catch((thrown) => setError(messageOf(thrown)))}
            >
              Dismiss
            </button>
          </p>
        ))}
        {connection === 'signed out' && <SignIn />}
        <Updates changes={changes ?? []} />
        {inbox && tab === 'Waiting' && (
          <Requests work={work} inbox={inbox} showMore={() => setLimit(limit + PAGE)} />
        )}
        {inbox && tab === 'Remembered' && (
          <>
            <Grants inbox={inbox} />
            <Conversations conversations={inbox.conversations} />
          </>
        )}
        {inbox && tab === 'Tools' && <Tools changes={inbox.changes.map(({ digest }) => digest).join()} />}
        {inbox && tab === 'History' && <History route={route} />}
      </main>
      <Bar work={work} showsCards={tab === 'Waiting'} lost={connection === 'lost'} />
    </>
  );
}

listenForKeys();
watchMoves();
followLink().then((linkError) => render(<App linkError={linkError} />, document.body));
