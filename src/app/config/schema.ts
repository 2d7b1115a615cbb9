import * as z from 'zod';
import { MAX_TIMER_SECONDS } from '../../base/time.js';
import { SHELLS } from '../../call/site.js';
import { SANDBOXED_CLIENTS } from '../../clients/hook-client.js';
import { channelSchema } from '../../inbox/channels/away/entry.js';
import { PRESET_NAMES } from '../../policy/presets/index.js';
import { descriptionSchema, ruleSchema, toolPattern } from '../../policy/schema.js';

const text = z.string().min(1);
const address = z.url({ protocol: /^https?$/ });
const seconds = z.number().max(MAX_TIMER_SECONDS);

/** Loose, so that an entry pasted from a client works: its other keys draw a warning. */
export const serverSchema = z.looseObject({
  command: text.optional().describe('The program to start.'),
  args: z.array(z.union([z.string(), z.number()])).optional(),
  env: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()])).optional(),
  envFile: text.optional().describe('A file of NAME=value lines.'),
  cwd: text.optional().describe("Where it runs. The config file's folder unless set."),
  url: text.optional().describe('The address of a remote server.'),
  httpUrl: text.optional().describe('Another name for "url".'),
  serverUrl: text.optional().describe('Another name for "url".'),
  headers: z.record(z.string(), z.string()).optional(),
  type: z.enum(['stdio', 'http', 'streamable-http', 'streamableHttp', 'sse']).optional(),
  disabled: z.boolean().optional(),
  prefix: z.boolean().optional().describe('Whether clients see its tools as server__tool.'),
  timeoutSeconds: seconds.positive().optional().describe('How long a request may take. No limit unless set.'),
  protocol: z.enum(['auto', 'legacy', 'modern']).optional(),
  baseDir: text.optional().describe('The folder that the server resolves relative paths against.'),
  shell: z.enum(SHELLS).optional().describe('The shell that the server runs lines in.'),
});

export const strategySchema = z.discriminatedUnion('type', [
  z.strictObject({ type: z.enum(['elicitation', 'web', 'deny']) }),
  z.strictObject({ type: z.literal('terminal'), maxAttempts: z.int().min(1).optional() }),
  z.strictObject({ type: z.literal('allowlist'), tools: z.array(toolPattern()) }),
  z.strictObject({
    type: z.literal('ai'),
    provider: z.enum(['anthropic', 'openai-compatible']),
    model: text,
    baseUrl: text.optional(),
    apiKey: z.string().optional(),
    instructions: text.optional().describe('What the model should allow and refuse, in your words.'),
    escalateTo: text.optional().describe('Who is asked when the model does not decide.'),
    shadow: z.boolean().optional().describe("Only record the model's opinion."),
    timeoutSeconds: seconds.positive().optional(),
  }),
  z.strictObject({ type: z.literal('webhook'), url: text, secret: text }),
]);

export const configSchema = z.strictObject({
  $schema: z.string().optional(),
  mcpServers: z.record(z.string(), serverSchema).optional().describe('The upstream servers, by name.'),
  preset: z.enum(PRESET_NAMES).optional().describe('Ready-made rules, which yours add to.'),
  tools: z.record(toolPattern(), descriptionSchema()).optional().describe('What tools do, by pattern.'),
  catalog: z.array(text).optional().describe('Files that describe further servers.'),
  rules: z
    .array(ruleSchema(text))
    .optional()
    .describe('The strictest matching rule wins, whatever the order.'),
  default: z.enum(['allow', 'ask', 'deny']).optional().describe('What happens when no rule matches.'),
  strategy: text
    .optional()
    .describe('Who is asked: elicitation, web, terminal, deny, or a name in "strategies".'),
  strategies: z.record(text, strategySchema).optional(),
  channels: z
    .record(text, channelSchema)
    .optional()
    .describe('Where else waiting requests are sent, by name.'),
  holdSeconds: seconds.min(0).optional().describe('How long a call waits before it answers "pending".'),
  expireSeconds: seconds
    .positive()
    .optional()
    .describe('How long a request stays open, and an approval stays good.'),
  sessionIdleSeconds: seconds
    .positive()
    .optional()
    .describe('Over HTTP, how long an unused MCP session and its upstreams are kept.'),
  resumeTool: z.boolean().optional().describe('With false, resume_approval is not listed.'),
  pins: z.enum(['ask', 'block', 'off']).optional().describe("What happens when a tool's definition changes."),
  undo: z.boolean().optional().describe('With false, no copies are kept of the files that calls change.'),
  sandboxed: z
    .array(z.enum(SANDBOXED_CLIENTS))
    .optional()
    .describe('The clients whose sandboxes "wrap --sandbox" has set up.'),
  store: text.optional().describe('A postgres:// URL, or the path of an SQLite file.'),
  inbox: z
    .strictObject({
      port: z.int().min(0).max(65535).optional().describe('With 0, this process serves no inbox page.'),
      notify: z.boolean().optional().describe('Show a desktop notification and open the page.'),
      host: text.optional().describe('The address to listen on. Other than loopback, it needs publicUrl.'),
      publicUrl: address.optional().describe('Where approvers reach the inbox.'),
    })
    .optional(),
  auth: z
    .strictObject({
      tokens: z.boolean().optional().describe('Accept the bearer tokens of "token create".'),
      jwt: z
        .strictObject({
          issuer: text,
          audience: text,
          jwksUrl: address.optional().describe("Found from the issuer's metadata unless set."),
          scope: z
            .string()
            .regex(/^[!#-[\]-~]+(?: [!#-[\]-~]+)*$/, 'Write scopes with one space between them')
            .optional()
            .describe('The scopes that a token must have.'),
          claim: text.optional().describe('The claim that names the caller. "sub" unless set.'),
        })
        .optional(),
      publicUrl: address.optional().describe('Where clients reach /mcp.'),
    })
    .refine(({ tokens, jwt }) => tokens || jwt, 'Set "tokens": true, or "jwt", or both')
    .optional()
    .describe('Who may call over HTTP.'),
});

const names = z.array(text).optional();

/** One file of the catalog. */
export const serverFileSchema = z
  .strictObject({
    title: text.optional(),
    packages: names,
    programs: names,
    images: names,
    urls: z.array(address).optional(),
    checked: z.strictObject({ version: text, against: text }).optional(),
    returns: z.literal('untrusted').optional(),
    tools: z.record(text, descriptionSchema()),
  })
  .refine(
    ({ packages, programs, images, urls }) => [packages, programs, images, urls].some((list) => list?.length),
    'Say how the server is recognised, under "packages", "programs", "images" or "urls"',
  );

export type ConfigFile = z.infer<typeof configSchema>;
export type ServerEntry = z.infer<typeof serverSchema>;
export type StrategyEntry = z.infer<typeof strategySchema>;

export const jsonSchemaOf = (schema: z.ZodType) =>
  z.toJSONSchema(schema, { io: 'input', target: 'draft-7', unrepresentable: 'any' });

export const configJsonSchema = () => jsonSchemaOf(configSchema);
