import { useEffect, useState } from 'preact/hooks';
import { codePointLabel, INVISIBLE } from '../../text/visible.js';

const MAX_MARKS = 500;

/** Text from outside, with each invisible or direction-changing character shown for what it is. */
export function Text({ children: text }: { children: string }) {
  const parts = text.split(new RegExp(`(${INVISIBLE.source})`, 'u'));
  if (parts.length > MAX_MARKS) return <>{text.replace(INVISIBLE, codePointLabel)}</>;
  return (
    <>
      {parts.map((part, index) => (index % 2 === 0 ? part : <mark key={index}>{codePointLabel(part)}</mark>))}
    </>
  );
}

const LINE_KINDS: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'hunk', '\\': 'hunk' };

export function Diff({ text }: { text: string }) {
  return (
    <pre class="diff">
      {text.split('\n').map((line, index) => (
        <span key={index} class={LINE_KINDS[line.charAt(0)]}>
          <Text>{line}</Text>
          {'\n'}
        </span>
      ))}
    </pre>
  );
}

export function TimeLeft({ until }: { until: number }) {
  const [now, setNow] = useState(Date.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.max(0, Math.round((until - now) / 1000));
  const text =
    seconds < 90
      ? `${seconds} s`
      : seconds < 5400
        ? `${Math.round(seconds / 60)} min`
        : `${Math.round(seconds / 3600)} h`;
  return (
    <span class={seconds < 60 ? 'left soon' : 'left'}>{seconds === 0 ? 'expired' : `${text} left`}</span>
  );
}
