import type { JWTPayload, JWTVerifyGetKey } from 'jose';
import type { Auth } from '../../../approval/settings.js';
import { PROGRAM } from '../../../base/about.js';
import { messageOf } from '../../../base/errors.js';
import { fetch } from '../../../base/http/fetch.js';
import { asObject, asString } from '../../../base/json/values.js';
import { visibleLine } from '../../../base/text/visible.js';
import { findCredential } from '../../../store/credentials.js';
import type { Store } from '../../../store/store.js';
import { HttpRefusal } from './reply.js';

type Jwt = NonNullable<Auth['jwt']>;

export const METADATA_PATH = '/.well-known/oauth-protected-resource';
/** Public-key algorithms only: `none` proves nothing, and a shared secret is not what a JWKS holds. */
const ALGORITHMS = [
  'RS256',
  'RS384',
  'RS512',
  'PS256',
  'PS384',
  'PS512',
  'ES256',
  'ES384',
  'ES512',
  'EdDSA',
  'Ed25519',
];

async function discoverKeys(issuer: string): Promise<string> {
  const { origin, pathname } = new URL(issuer);
  const path = pathname.replace(/\/$/, '');
  for (const url of [
    `${origin}/.well-known/oauth-authorization-server${path}`,
    `${origin}${path}/.well-known/openid-configuration`,
  ]) {
    const response = await fetch(url, { signal: AbortSignal.timeout(5000) });
    const metadata = asObject(await response.json().catch(() => undefined));
    if (metadata.issuer === issuer && typeof metadata.jwks_uri === 'string') return metadata.jwks_uri;
  }
  throw new Error('its metadata names no jwks_uri');
}

/** Issuers write scopes as words or as a list, under either name. */
function hasScope({ scope, scp }: JWTPayload, needed = ''): boolean {
  const held = [scope, scp].flat().flatMap((words) => asString(words)?.split(' ') ?? []);
  return needed.split(' ').every((word) => word === '' || held.includes(word));
}

/** With no issuer there is nowhere to sign in, and so no metadata to point to. */
function challenge({ jwt }: Auth, resource: string, error?: string): Record<string, string> {
  const { origin, pathname } = new URL(resource);
  const fields = {
    error,
    scope: jwt?.scope,
    ...(jwt ? { resource_metadata: origin + METADATA_PATH + pathname } : { realm: PROGRAM }),
  };
  const given = Object.entries(fields).flatMap(([name, value]) => (value ? `${name}="${value}"` : []));
  return { 'www-authenticate': `Bearer ${given.join(', ')}` };
}

/** Finds out who a bearer token belongs to. */
export class Authenticator {
  readonly #keys = new Map<string, Promise<JWTVerifyGetKey>>();

  constructor(private readonly store: Store) {}

  async callerOf(header: string | undefined, auth: Auth, resource: string): Promise<string> {
    const token = /^Bearer +(\S+)$/i.exec(header ?? '')?.[1];
    if (!token) throw new HttpRefusal(401, 'The request needs a bearer token.', challenge(auth, resource));
    const isJwt = token.includes('.');
    let caller: string | undefined;
    let claims: JWTPayload | undefined;
    try {
      if (isJwt && auth.jwt) {
        claims = await this.#verify(token, auth.jwt);
        caller = visibleLine(asString(claims?.[auth.jwt.claim ?? 'sub']) ?? '');
      } else if (auth.tokens) caller = await findCredential(this.store, 'caller', token);
    } catch (error) {
      throw new HttpRefusal(503, `Nothing ran: the token cannot be checked, as ${messageOf(error)}`, {
        'retry-after': '1',
      });
    }
    if (!caller)
      throw new HttpRefusal(401, 'The token is not valid here.', challenge(auth, resource, 'invalid_token'));
    if (claims && !hasScope(claims, auth.jwt?.scope))
      throw new HttpRefusal(403, 'The token lacks a scope.', challenge(auth, resource, 'insufficient_scope'));
    return caller;
  }

  async #verify(token: string, { issuer, audience, jwksUrl }: Jwt): Promise<JWTPayload | undefined> {
    const { createRemoteJWKSet, customFetch, errors, jwtVerify } = await import('jose');
    const source = jwksUrl ?? issuer;
    const keys =
      this.#keys.get(source) ??
      (async () =>
        createRemoteJWKSet(new URL(jwksUrl ?? (await discoverKeys(issuer))), { [customFetch]: fetch }))();
    this.#keys.set(source, keys);
    try {
      const { payload } = await jwtVerify(token, await keys, {
        issuer,
        audience,
        algorithms: ALGORITHMS,
        requiredClaims: ['exp'],
        clockTolerance: 5,
      });
      return payload;
    } catch (error) {
      const tokenFault =
        error instanceof errors.JOSEError &&
        !/^ERR_(?:JOSE_GENERIC|JWKS_TIMEOUT|JWKS_INVALID)$/.test(error.code);
      if (tokenFault) return undefined;
      this.#keys.delete(source);
      throw new Error(`the issuer's keys are not available: ${messageOf(error)}`);
    }
  }
}

export function resourceMetadata({ issuer, scope }: Jwt, resource: string) {
  return {
    resource,
    authorization_servers: [issuer],
    scopes_supported: scope?.split(' '),
    bearer_methods_supported: ['header'],
  };
}
