function componentOf({ name, version, license }, type = 'library') {
  const purl = `pkg:npm/${name.replace('@', '%40')}${version ? `@${version}` : ''}`;
  return { type, 'bom-ref': purl, name, version, purl, licenses: license && [{ expression: license }] };
}

/** What dist holds, in CycloneDX. It has no time or serial number, so that a build can be repeated exactly. */
export function sbomOf(manifest, packages) {
  return {
    bomFormat: 'CycloneDX',
    specVersion: '1.6',
    version: 1,
    metadata: { component: componentOf(manifest, 'application') },
    components: packages.map((one) => componentOf(one)),
  };
}
