import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { json, serve } from './http.js';

/** An identity provider on loopback. `sign` makes a JWT for ana, with any changes to its claims. */
export async function startIssuer(listen = serve) {
  const keys = await generateKeyPair('ES256');
  const jwks = { keys: [await exportJWK(keys.publicKey)] };
  const issuer = await listen((request, response) =>
    json(response, request.url === '/keys' ? jwks : { issuer, jwks_uri: `${issuer}/keys` }),
  );
  const claims = { iss: issuer, aud: 'gateway', sub: 'ana', exp: Math.floor(Date.now() / 1000) + 600 };
  const sign = (changes, key = keys.privateKey) =>
    new SignJWT({ ...claims, ...changes }).setProtectedHeader({ alg: 'ES256' }).sign(key);
  return { issuer, claims, sign, auth: { jwt: { issuer, audience: claims.aud } } };
}
