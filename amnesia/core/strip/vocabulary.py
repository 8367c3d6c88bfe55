"""The words of a command line that are known to say nothing private."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


WRAPPERS = _words(
    "! { if then elif else while until do sudo doas time timeout gtimeout env nice nohup exec "
    "command builtin caffeinate stdbuf xargs watch rtk"
)
"""What may stand before a program without being one."""

WRAPPER_OPTIONS_WITH_VALUE = _words("-u --user -g --group -s --signal -k -C -I -a")

SHELLS = _words("bash sh zsh")

NOT_PROGRAMS = _words(
    "for select case esac in fi done function cd pushd popd export set unset local declare "
    "readonly alias source . eval trap shift return exit break continue read wait true false test "
    "echo printf"
)

_TASKS = _words(
    "all bench build check ci clean compile coverage deploy dev docs e2e fix fmt format generate "
    "install lint migrate package preview release run serve setup start test tests type-check "
    "typecheck validate verify vet watch"
)
_PACKAGES = _words(
    "add audit build create exec info init install link list lock ls outdated pack publish "
    "remove run show sync uninstall update upgrade version view why"
)
_NODE = _TASKS | _PACKAGES | _words("dlx i x")
_PIP = _words("compile download freeze install list show sync uninstall")
_CONTAINERS = _words(
    "build buildx compose cp down exec image images info inspect kill login logs network ps pull "
    "push restart rm rmi run start stop system tag up volume"
)
_FORGE_ACTIONS = _words(
    "cancel checkout checks clone close comment create delete diff download edit fork list login "
    "merge ready reopen rerun review run status view watch"
)
_FORGE_OBJECTS = _words("auth issue mr pr release repo run workflow")

SUBCOMMANDS: dict[str, frozenset[str]] = {
    "git": _words(
        "add am apply archive bisect blame branch cat-file check-ignore checkout cherry-pick "
        "clean clone commit config describe diff fetch for-each-ref fsck gc grep init log "
        "ls-files ls-remote ls-tree merge merge-base mv pull push rebase reflog remote reset "
        "restore rev-list rev-parse revert rm shortlog show show-ref stash status submodule "
        "switch tag worktree"
    ),
    **dict.fromkeys(("gh", "glab"), _FORGE_OBJECTS | _words("api search")),
    **{f"{forge} {noun}": _FORGE_ACTIONS for forge in ("gh", "glab") for noun in _FORGE_OBJECTS},
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun", "deno"), _NODE | {"task"}),
    **dict.fromkeys(("npm run", "pnpm run", "yarn run", "bun run", "deno task"), _TASKS),
    **dict.fromkeys(("make", "just", "task", "rake", "mise", "mise run", "turbo"), _TASKS),
    **dict.fromkeys(("mvn", "mvnw", "gradle", "gradlew", "mix", "swift", "zig"), _TASKS),
    **dict.fromkeys(("next", "vite", "flutter", "dart", "bazel", "playwright"), _TASKS),
    **dict.fromkeys(("poetry", "pdm", "pipenv", "pipx", "hatch", "conda", "pixi"), _PACKAGES),
    **dict.fromkeys(("apt", "apt-get", "brew", "dnf", "gem", "bundle", "composer"), _PACKAGES),
    **dict.fromkeys(("docker", "podman", "docker compose", "docker-compose"), _CONTAINERS),
    **dict.fromkeys(("pip", "uv pip"), _PIP),
    **dict.fromkeys(("ruff", "biome"), _words("check format lint")),
    **dict.fromkeys(("python", "py"), _words("-m")),
    **dict.fromkeys(("terraform", "tofu"), _words("apply destroy fmt init plan validate")),
    "uv": _PACKAGES | _words("pip python tool venv"),
    "cargo": _TASKS | _PACKAGES | _words("clippy doc nextest tree"),
    "go": _TASKS | _words("doc env get list mod tool version work"),
    "go mod": _words("download init tidy vendor"),
    "dotnet": _TASKS | _words("add new publish restore"),
    "kubectl": _words("apply config create delete describe exec get logs port-forward rollout"),
    "helm": _words("install lint list template uninstall upgrade"),
    "systemctl": _words("disable enable reload restart start status stop"),
}

_RUNNERS = """
    bun, bun run, bun x, bundle exec, bunx, hatch run, npm exec, npx, pdm run, pipenv run, pipx run,
    pixi run, pnpm, pnpm dlx, pnpm exec, poetry run, py -m, python -m, uv run, uvx, yarn, yarn dlx
"""
RUNNERS = frozenset(map(str.strip, _RUNNERS.split(",")))
"""Commands whose next word is another program."""

OPTIONS_WITH_VALUE = {
    "git": _words("-C -c --git-dir --work-tree"),
    "gh": _words("-R --repo"),
    "make": _words("-C -f"),
    "npm": _words("--prefix -w --workspace"),
    "pnpm": _words("-C --dir -F --filter"),
    "bun": _words("--cwd --filter"),
    "yarn": _words("--cwd"),
    "uv": _words("--directory --extra --group --package --project --python -p --with"),
    "docker": _words("-f --file -p --context --profile"),
    "kubectl": _words("-n --namespace --context"),
}

KNOWN = frozenset(command.partition(" ")[0] for command in (*SUBCOMMANDS, *RUNNERS)) | _words(
    "alembic bash black cat cmake coverage curl cypress eslint find flake8 gofmt golangci-lint "
    "grep isort java jest ls mocha mypy node nox php phpunit pre-commit prettier prisma pylint "
    "pyright pytest rails rg rspec rubocop ruby sed sh ts-node tsc tsx tox ty unittest uvicorn "
    "venv vitest webpack wrangler zsh"
)
"""Programs that are named even when they are called by path or through a runner."""

COMMANDS = KNOWN | _words(
    "awk cd chmod chown cp df du echo env export head kill killall ln lsof mkdir mv open pkill ps "
    "pwd rm rmdir rsync scp source ssh sudo tail tar timeout touch unset unzip wc which xargs"
)
"""Words that start a command, and seldom a sentence or a line of code."""

ANY_SUBCOMMAND = _TASKS | _PACKAGES | _CONTAINERS
