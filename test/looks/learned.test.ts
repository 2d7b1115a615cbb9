import { describe, expect, test } from 'vitest';
import { lacks } from '../support/needs.js';
import { Repository } from '../support/repository.js';

describe.skipIf(lacks('git') || lacks('bash'))('"always allow"', () => {
  test.each([
    [
      'terraform apply',
      ['terraform apply'],
      ['terraform apply -destroy -auto-approve', 'terraform apply other.plan'],
    ],
    ['npx prisma db push', ['npx prisma db push'], ['npx prisma db push --force-reset --accept-data-loss']],
    [
      'python manage.py check',
      ['python manage.py check shop'],
      ['python manage.py shell -c "User.objects.all().delete()"', 'python manage.py migrate check'],
    ],
    ['./deploy.sh', ['./deploy.sh'], ['./deploy.sh production', './deploy.sh --now']],
    [
      './deploy.sh --env staging',
      ['./deploy.sh --env staging'],
      ['./deploy.sh --env production', './deploy.sh'],
    ],
    [
      'npm run ship -- --dry-run',
      ['npm run ship -- --dry-run'],
      ['npm run ship', 'npm run ship -- --dry-run --all'],
    ],
    [
      'cd infra/staging && make deploy',
      ['cd ./infra/staging/ && make deploy'],
      ['cd infra/prod && make deploy', 'make deploy'],
    ],
    ['./deploy.sh now', ['cd src && cd .. && ./deploy.sh now'], ['cd infra && ./deploy.sh now']],
    ['make -C staging deploy', ['make -C staging deploy'], ['make -C prod deploy']],
    [
      'python3 q.py "select name from users"',
      ['python3 q.py "select name from users"'],
      ['python3 q.py "delete from users"'],
    ],
    ['./remote.sh -c "uptime now"', ['./remote.sh -c "uptime now"'], ['./remote.sh -c "reboot now"']],
    ['npm publish --tag beta', ['npm publish --tag beta'], ['npm publish', 'npm publish --tag latest']],
    [
      'gh pr create --base dev --fill',
      ['gh pr create --base dev --fill'],
      ['gh pr create --base main --fill'],
    ],
    [
      'MODE=fast ./ship.sh',
      ['MODE=fast ./ship.sh'],
      ['cd src && MODE=fast ./ship.sh', 'cd "$(cat dir)" && ./ship.sh'],
    ],
    ['make -n release', ['make -n release'], ['make release']],
    [
      'tracker close 12 --reason "It is done"',
      ['tracker close 13', 'tracker close 14 --reason Fixed'],
      ['tracker close --all'],
    ],
    ['tracker sync --help', ['tracker prune --help'], ['tracker sync']],
    [
      'gh pr review 4 --comment -b "Looks odd"',
      ['gh pr review 5 --comment -b Why'],
      ['gh pr review 5 --approve'],
    ],
  ])('for `%s` covers the words that were approved, and no others', async (approved, like, unlike) => {
    const repo = new Repository();
    await repo.always(approved);
    expect(await repo.notGiven('allow', like)).toEqual([]);
    expect(await repo.notGiven('ask', unlike)).toEqual([]);
  });

  test("holds in its project's work trees, and in no other project", async () => {
    const repo = new Repository();
    repo.sh('git worktree add -q ../wt; git init -q ../another');
    await repo.always('./deploy.sh');
    expect(await repo.notGiven('allow', ['./deploy.sh'], { project: repo.path('wt') })).toEqual([]);
    expect(await repo.notGiven('ask', ['./deploy.sh'], { project: repo.path('another') })).toEqual([]);
  });

  test('for a push goes by where git would send it', async () => {
    const repo = new Repository();
    repo.sh(
      'git remote add origin ../origin.git; git remote add production ../production.git; git switch -qc feat/a',
    );
    await repo.always('git push -u origin feat/a');
    expect(
      await repo.notGiven('allow', [
        'git push',
        'git push origin HEAD',
        'git push -u origin feat/b',
        'git push origin "$(git branch --show-current)"',
      ]),
    ).toEqual([]);
    const others = [
      'git push origin main',
      'git push --all',
      'git push origin feat/a:main',
      'git push origin feat/a main',
      'git push --tags',
      'git switch main && git push origin HEAD',
    ];
    expect(await repo.notGiven('ask', others)).toEqual([]);
    for (const setting of [
      'branch.feat/a.remote production',
      'remote.pushDefault production',
      'push.default matching',
      'remote.origin.push HEAD:main',
    ]) {
      repo.sh(`git config ${setting}`);
      expect(await repo.notGiven('ask', ['git push']), setting).toEqual([]);
      repo.sh(`git config --unset ${setting.split(' ')[0]}`);
    }
  });

  test('leaves a wide rule as it is, and doctor offers its narrow form', async () => {
    const repo = new Repository();
    await repo.cardOf('terraform apply -no-color');
    await repo.approveNext();
    const narrow = await repo.always('make docs');
    repo.configure({
      rules: [...narrow, { allow: 'claude-code/Bash', does: { other: { command: 'terraform apply' } } }],
    });
    expect(await repo.notGiven('allow', ['terraform apply -auto-approve'])).toEqual([]);
    const wide = (await repo.json('doctor')).problems.filter(({ message }) =>
      message.includes('every project'),
    );
    expect(wide).toMatchObject([
      { message: expect.stringContaining('Rule 2 allows "terraform apply" with any options') },
    ]);
    repo.configure({ rules: [JSON.parse(wide[0].fix.slice(wide[0].fix.indexOf('{')))] });
    expect(await repo.notGiven('allow', ['terraform apply -no-color'])).toEqual([]);
    expect(await repo.notGiven('ask', ['terraform apply -auto-approve'])).toEqual([]);
  });
});
