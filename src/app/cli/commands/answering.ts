import { approve, deny } from '../answer.js';
import * as channels from '../channels.js';
import type { CommandSpec } from '../command.js';
import { inbox } from '../inbox.js';
import { pending } from '../pending.js';
import { review } from '../review.js';
import { JSON_OPTION } from './options.js';

export const ANSWERING: CommandSpec[] = [
  {
    usage: 'inbox',
    summary: 'Open the inbox in a browser, and serve it if no proxy does',
    example: 'inbox',
    action: inbox,
    options: [['--print', 'only print the link that signs you in']],
  },
  {
    usage: 'channels',
    summary: 'List the channels, with a code for your phone to scan',
    example: 'channels',
    action: channels.channels,
    options: [JSON_OPTION],
    subcommands: [
      {
        usage: 'test <name>',
        summary: 'Send a trial message',
        example: 'channels test phone',
        action: channels.test,
      },
    ],
  },
  {
    usage: 'review',
    summary: 'Answer requests on this terminal as they come',
    example: 'review',
    action: review,
  },
  {
    usage: 'pending',
    summary: 'List the requests that wait',
    example: 'pending --json',
    action: pending,
    options: [JSON_OPTION, ['--all', 'also those that are allowed and have not run']],
  },
  {
    usage: 'approve <id>',
    summary: 'Allow a request',
    example: 'approve 3f9a1c0b77de',
    action: approve,
    options: [['--revision <number>', 'only if it is still as "pending --json" showed it']],
  },
  {
    usage: 'deny <id>',
    summary: 'Refuse a request, or an approval that has not run',
    example: 'deny 3f9a1c0b77de --reason "Use the staging database"',
    action: deny,
    options: [['--reason <text>', 'told to the model']],
  },
];
