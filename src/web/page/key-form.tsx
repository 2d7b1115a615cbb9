import { useState } from 'preact/hooks';
import { messageOf } from '../../base/errors.js';
import { ErrorNote } from './error-note.js';
import { signInAsApprover } from './sign-in.js';

export function KeyForm() {
  const [key, setKey] = useState('');
  const [error, setError] = useState('');
  const signIn = () => signInAsApprover(key.trim()).catch((thrown) => setError(messageOf(thrown)));
  return (
    <>
      <div class="filters">
        <input
          type="password"
          aria-label="Approver key"
          placeholder="Approver key"
          value={key}
          onInput={(event) => setKey(event.currentTarget.value)}
          onKeyDown={(event) => event.key === 'Enter' && key && signIn()}
        />
        <button type="button" disabled={!key} onClick={signIn}>
          Sign in
        </button>
      </div>
      {error && <ErrorNote>{error}</ErrorNote>}
    </>
  );
}
