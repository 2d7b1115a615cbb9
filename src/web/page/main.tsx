import { render } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Grants } from './grants.js';
import { History } from './history.js';
import { Requests } from './requests.js';
import { followSignInLink, hasApproverKey, keepCredential } from './sign-in.js';
import { Text } from './text.js';
import { Updates } from './updates.js';
import { useInbox } from './use-inbox.js';

const PAGE = 100;
const TABS = ['Waiting', 'Remembered', 'History'] as const;

const signInWith = (key?: string) => keepCredential(key).then(() => location.reload());

function SignIn() {
  const [key, setKey] = useState('');
  const [refused, setRefused] = useState(false);
  useEffect(() => void hasApproverKey().then(setRefused), []);
  return (
    <div class="empty">
      <h2>Sign in to answer</h2>
      <p>
        Run <code>mcp-approval-proxy inbox</code> in a terminal. On a team's gateway, paste your approver key.
      </p>
      <div class="filters">
        <input
          type="password"
          aria-label="Approver key"
          placeholder="Approver key"
          value={key}
          onInput={(event) => setKey(event.currentTarget.value.trim())}
          onKeyDown={(event) => event.key === 'Enter' && key && signInWith(key)}
        />
        <button type="button" disabled={!key} onClick={() => signInWith(key)}>
          Sign in
        </button>
      </div>
      {refused && (
        <p class="error" role="alert">
          That key is not an approver's, or has expired or been revoked.
        </p>
      )}
    </div>
  );
}

function App() {
  const [limit, setLimit] = useState(PAGE);
  const [tab, setTab] = useState<(typeof TABS)[number]>('Waiting');
  const [error, setError] = useState('');
  const { inbox: latest, connection } = useInbox(limit);
  const inbox = connection === 'signed out' ? undefined : latest;
  const counts = { Waiting: inbox?.open, Remembered: inbox?.grants.length, History: 0 };
  useEffect(() => {
    document.title = inbox?.open ? `(${inbox.open}) Approvals` : 'Approvals';
  }, [inbox?.open]);
  useEffect(() => setError(''), [tab]);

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
                onClick={() => setTab(name)}
              >
                {name} {counts[name] ? <span class="count">{counts[name]}</span> : null}
              </button>
            ))}
            {inbox.approver && (
              <button type="button" onClick={() => signInWith()}>
                <Text>{`Sign out ${inbox.approver}`}</Text>
              </button>
            )}
          </nav>
        )}
      </header>
      <main>
        {connection === 'signed out' && <SignIn />}
        {connection === 'lost' && (
          <p class="banner" role="status">
            Not connected. The page comes back when a proxy or <code>mcp-approval-proxy inbox</code> runs, and
            reaches its store.
          </p>
        )}
        {[error, ...(inbox?.notices ?? [])].filter(Boolean).map((notice) => (
          <p key={notice} class="banner" role="alert">
            <Text>{notice}</Text>
          </p>
        ))}
        {inbox && tab === 'Waiting' && <Updates changes={inbox.changes} onError={setError} />}
        {inbox && tab === 'Waiting' && <Requests inbox={inbox} showMore={() => setLimit(limit + PAGE)} />}
        {inbox && tab === 'Remembered' && <Grants inbox={inbox} onError={setError} />}
        {inbox && tab === 'History' && <History onError={setError} />}
      </main>
    </>
  );
}

addEventListener('hashchange', () => followSignInLink().then(() => location.reload()));
followSignInLink().finally(() => render(<App />, document.body));
