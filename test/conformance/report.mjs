/** Stricter than the suite, which lets a scenario pass with warnings, with skipped checks or with no checks. */
function faultsOf(checks = []) {
  const faults = checks
    .filter(({ status }) => status !== 'SUCCESS' && status !== 'INFO')
    .map(({ status, id, errorMessage, description }) => `${status} ${id}: ${errorMessage ?? description}`);
  const checked = faults.length > 0 || checks.some(({ status }) => status === 'SUCCESS');
  return checked ? faults : ['Nothing was checked.'];
}

/** Prints each scenario's result, and returns how many of the scored ones passed. */
export function report(revision, scored, results) {
  console.log(`\nRevision ${revision}`);
  let passed = 0;
  for (const name of scored) {
    const faults = faultsOf(results.get(name));
    if (faults.length === 0) passed++;
    console.log(`  ${faults.length === 0 ? 'PASS' : 'FAIL'} ${name}`);
    for (const fault of faults) console.log(`       ${fault}`);
  }
  console.log('  Not scored, and the fixture does not implement all that these need:');
  for (const [name, checks] of results) {
    if (!scored.includes(name))
      console.log(`    ${faultsOf(checks).length === 0 ? 'met  ' : 'unmet'} ${name}`);
  }
  return passed;
}
