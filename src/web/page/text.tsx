import type { ComponentChildren } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { codePointLabel, INVISIBLE, visible } from '../../base/text/visible.js';

const MAX_MARKS = 2000;

type Show = (text: string) => ComponentChildren;

const RIGHT_TO_LEFT = String.raw`\p{sc=Hebr}\p{sc=Arab}\p{sc=Syrc}\p{sc=Thaa}\p{sc=Nkoo}\p{sc=Adlm}`;
const runOf = (between: string) =>
  new RegExp(
    String.raw`([${RIGHT_TO_LEFT}](?:[${RIGHT_TO_LEFT}\p{M}${between}]*[${RIGHT_TO_LEFT}\p{M}])?)`,
    'u',
  );
const WORD = runOf('');
const PHRASE = runOf(String.raw` \d,.:!?'،؛؟\-`);

/** Splits at a pattern with one group, and shows what lies between and what matched each in its way. */
function split(text: string, at: RegExp, between: Show, match: Show): ComponentChildren {
  const parts = text.split(at);
  if (parts.length > MAX_MARKS) return visible(text);
  return parts.map((part, index) => (index % 2 === 0 ? between : match)(part));
}

const isolating =
  (run: RegExp): Show =>
  (text) =>
    split(
      text,
      new RegExp(`(${INVISIBLE.source})`, 'u'),
      (plain) => split(plain, run, String, (words) => <bdi>{words}</bdi>),
      (character) => <mark>{codePointLabel(character)}</mark>,
    );

/**
 * Text from outside, with each invisible or direction-changing character shown for what it is. Hebrew and Arabic
 * read from the right, but move nothing around them. In `code`, words outside quotes keep their order too.
 */
export function Text({ children: text, code }: { children: string; code?: boolean }) {
  return (
    <>
      {code ? split(text, /("[^"]*"|'[^']*')/, isolating(WORD), isolating(PHRASE)) : isolating(PHRASE)(text)}
    </>
  );
}

/** A paragraph of text from outside, if there is any. */
export function Paragraph({ class: style, children: text }: { class?: string; children?: string | false }) {
  if (!text) return null;
  return (
    <p class={style}>
      <Text>{text}</Text>
    </p>
  );
}

function useNow(): number {
  const [now, setNow] = useState(Date.now());
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return now;
}

const secondsIn = (ms: number) => Math.max(0, Math.round(ms / 1000));

function spanOf(seconds: number): string {
  if (seconds < 90) return `${seconds} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}

export function TimeLeft({ until }: { until: number }) {
  const seconds = secondsIn(until - useNow());
  return (
    <span class={seconds < 60 ? 'left soon' : 'left'}>
      {seconds === 0 ? 'expired' : `${spanOf(seconds)} left`}
    </span>
  );
}

export function TimeSince({ time }: { time: number }) {
  return <>{spanOf(secondsIn(useNow() - time))}</>;
}
