"""What well-known tools and terms are for, and which of them exclude each other."""

from functools import cache
from typing import NamedTuple

from amnesia.core.language import stem, stems, words
from amnesia.core.lazy import pattern

# So that "which package manager?" finds a belief about pnpm.
_CONCEPTS = {
    "package manager dependency install": "npm pnpm yarn bun pip uv poetry pdm conda cargo bundler composer maven gradle",
    "test testing framework runner": "pytest unittest jest vitest mocha playwright cypress rspec junit phpunit nextest tox tdd",
    "lint linter style": "ruff eslint flake8 pylint clippy biome rubocop golangci oxlint",
    "format formatter style": "prettier black gofmt rustfmt biome ruff",
    "indent indentation style": "tabs spaces",
    "type checker": "mypy pyright tsc",
    "database db storage": "postgres postgresql mysql mariadb sqlite mongodb redis duckdb dynamodb firestore",
    "orm database": "prisma sqlalchemy drizzle alembic",
    "git version control": "commit commits branch branches rebase merge push squash",
    "pull request": "pr prs mr",
    "pr": "pull",
    "deploy deployment hosting": "docker kubernetes k8s helm terraform vercel heroku netlify aws gcp azure",
    "language": "python typescript javascript rust golang java kotlin swift ruby php english",
    "framework frontend ui": "react vue svelte angular nextjs tailwind",
    "framework backend api": "django flask fastapi express rails",
    "editor ide": "vim neovim emacs vscode intellij zed",
    "authentication auth login": "oauth jwt sso login auth authentication",
    "documentation docs": "readme changelog docstring docstrings",
    "money currency price": "cents prices currency money",
    "answer reply response length": "answers replies concise brief verbose",
    "version runtime": "node nodejs",
    "naming name convention": "camelcase snake kebab prefix",
}
_MEMBERS = {concept: frozenset(members.split()) for concept, members in _CONCEPTS.items()}

# Each row is what the choice is about, and the options of which one is taken.
_CHOICES = (
    ("package manager dependency install js javascript node", "npm pnpm yarn bun"),
    (
        "package manager dependency install python environment",
        "pip uv poetry pdm conda pipenv hatch",
    ),
    ("build tool java", "maven gradle"),
    ("bundler bundling build", "webpack vite rollup esbuild parcel"),
    ("test testing framework runner python", "pytest unittest"),
    ("test testing framework runner js javascript", "jest vitest mocha jasmine"),
    ("test testing e2e browser", "playwright cypress selenium puppeteer"),
    ("lint linter linting python code", "ruff flake8 pylint"),
    ("lint linter linting js javascript code", "eslint biome oxlint"),
    ("format formatter formatting python code", "black ruff yapf autopep8"),
    ("format formatter formatting js javascript code", "prettier biome dprint"),
    ("type checker checking", "mypy pyright"),
    ("database db", "postgres mysql mariadb sqlite mongodb dynamodb firestore"),
    ("orm database", "prisma drizzle typeorm sequelize"),
    ("frontend ui framework", "react vue svelte angular"),
    ("backend api framework", "django flask fastapi"),
    ("api", "rest graphql grpc"),
    ("http request client", "axios fetch httpx"),
    ("hosting deploy", "aws gcp azure vercel netlify heroku fly cloudflare"),
    ("validate validation schema", "zod yup joi valibot"),
    ("state management", "redux zustand mobx jotai"),
    ("issue ticket track tracker", "jira linear trello"),
    ("container", "docker podman"),
    ("ci", "jenkins circleci travis"),
    ("runtime", "node deno bun"),
    ("search", "grep rg"),
    ("language code", "javascript typescript"),
    (
        "language",
        "english chinese japanese korean german french spanish portuguese italian russian dutch polish",
    ),
    ("test testing ruby", "rspec minitest"),
    ("test testing", "junit testng spock"),
    ("test testing", "xunit nunit mstest"),
    ("ui screen view", "swiftui uikit"),
    ("dependency package", "cocoapods carthage spm"),
    ("dependency injection", "dagger hilt koin"),
    ("state management", "riverpod bloc getx"),
    ("state management", "pinia vuex"),
    ("dataframe data", "pandas polars"),
    ("plot chart", "matplotlib plotly altair bokeh"),
    ("model training", "pytorch tensorflow jax"),
    ("log logging logger", "zap zerolog logrus slog"),
    ("log logging logger", "winston pino bunyan"),
    ("log logging logger", "structlog loguru"),
    ("date time", "moment dayjs luxon"),
    ("infrastructure infra", "terraform pulumi cloudformation cdk opentofu"),
    ("build", "cmake meson bazel"),
    ("compiler compile", "gcc clang msvc"),
    ("image docker", "alpine debian ubuntu distroless"),
    ("styling css", "tailwind bootstrap sass emotion"),
    ("docstring", "google numpy sphinx"),
    ("script shell", "bash zsh fish powershell"),
    ("json serialization", "gson moshi jackson"),
    ("language", "java kotlin"),
    ("day", "monday tuesday wednesday thursday friday saturday sunday"),
    ("branch", "main master develop trunk"),
    ("config format file", "json yaml toml xml"),
    ("time zone timezone", "utc local"),
)
# Of these only one holds, wherever in a rule they stand.
_OPPOSITES = (
    ("indent indentation", "tabs spaces"),
    ("quote string", "single double"),
    ("name naming case", "camel snake kebab pascal"),
    ("", "short long"),
    ("", "uppercase lowercase"),
    ("import path", "absolute relative"),
    ("export", "named default"),
    ("", "public private"),
    ("", "sync async"),
    ("english spelling", "british american"),
    ("", "singular plural"),
    ("", "dark light"),
    ("", "top bottom"),
    ("", "soft hard"),
    ("", "draft ready"),
    ("", "optional required"),
    ("", "static dynamic"),
    ("", "mutable immutable"),
    ("", "ascending descending"),
    ("", "formal casual"),
    ("unit", "metric imperial"),
    ("mood tense", "imperative past"),
    ("", "true false"),
    ("", "enable disable"),
    ("", "allow forbid"),
    ("", "show hide"),
    ("", "keep delete"),
    ("", "rebase merge"),
    ("line ending", "lf crlf"),
)
_USUAL_WORDS = {
    "short": "brief|concise|terse",
    "long": "detailed|verbose|thorough",
    "answer": "repl(?:y|ies)|respond|responses?|answers",
    "delete": "remove|drop",
    "deleting": "removing|dropping",
    "change": "edit|modify|touch|update",
    "javascript": "js",
    "typescript": "ts",
    "2": "two|twice",
    "3": "three",
    "4": "four",
    "5": "five",
    "skip": "omit|exclude|leave out",
    "enable": "turn on",
    "disable": "turn(?:ed)? off",
    "pr": "pull requests?|prs",
    "dependency": "deps?",
    "database": "db",
    "postgres": "postgresql",
    "rg": "ripgrep",
    "camel case": "camelcase",
    "pascal case": "pascalcase",
    "english": "英[文语語]|ingl[êé]s|englisch",
    "chinese": "中文|中国語",
    "japanese": "日[文语]|日本語",
    "german": "deutsch",
    "portuguese": "português",
    "spanish": "español",
    "tabs": "タブ",
    "spaces": "空格|スペース",
}
_OTHER_WORDS = pattern(
    "|".join(f"(?<![a-z])({others})(?![a-z])" for others in _USUAL_WORDS.values())
)


class Choice(NamedTuple):
    """Options that exclude each other, as stems."""

    about: frozenset[str]
    options: frozenset[str]
    is_opposite: bool
    """Whether they exclude each other anywhere. Two tools do so only where one is chosen."""


def related_words(text: str) -> str:
    found = set(words(text))
    return " ".join(concept for concept, members in _MEMBERS.items() if members & found)


def is_known(word: str) -> bool:
    """Tell whether a stem names a well-known tool or language."""
    return bool(choices_with(word)) or any(word in stems(members) for members in _CONCEPTS.values())


def in_usual_words(text: str) -> str:
    """Give a lower-case text one word for each set of synonyms: "delete" for "remove"."""
    usual = list(_USUAL_WORDS)
    return _OTHER_WORDS.sub(lambda found: f" {usual[(found.lastindex or 1) - 1]} ", text)


def choices_with(option: str) -> list[Choice]:
    """List the choices in which a stem is an option."""
    return _choices().get(option, [])


def choice_between(one: str, other: str) -> Choice | None:
    """Find the choice in which two stems are rival options, as npm and pnpm are."""
    return next((c for c in choices_with(one) if other in c.options and other != one), None)


@cache
def _choices() -> dict[str, list[Choice]]:
    found: dict[str, list[Choice]] = {}
    for row in (*_CHOICES, *_OPPOSITES):
        choice = Choice(stems(row[0]), frozenset(map(stem, row[1].split())), row in _OPPOSITES)
        for option in choice.options:
            found.setdefault(option, []).append(choice)
    return found
