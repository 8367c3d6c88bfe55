import pytest

from amnesia.memory.instruction_files.conflicts import repeats
from amnesia.memory.instruction_files.statements import statements


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("# T\n\n- Use **pnpm**\n1. See [it](g.md)", [(3, "Use pnpm"), (4, "See it")]),
        ("Never:\n```\nrm it\n```\n- Be kind", [(5, "Be kind")]),
        ("Use tabs\nKeep it short", [(1, "Use tabs"), (2, "Keep it short")]),
        ("- Use tabs,\n  Always\nRun it\ndaily", [(1, "Use tabs, Always"), (3, "Run it daily")]),
        ("Never:\n\n- push to main\n\nBe kind", [(3, "Never: push to main"), (5, "Be kind")]),
        ("## Don't\n- Use npm\n## Do\n- Use bun", [(2, "Don't: Use npm"), (4, "Use bun")]),
        ("- Tests:\n  - run fast\n- Be kind", [(2, "Tests: run fast"), (3, "Be kind")]),
        ("| Job | How |\n|---|---|\n| Test | `make t` |", [(3, "Test: `make t`")]),
        ("---\nglobs: a b\n---\n```sh\nmake it\n```\n<!-- a\nb c -->\nBe kind", [(9, "Be kind")]),
        ("<private>\n- a b\n\n- c d</private>\nBe kind\n<private>\ne f", [(5, "Be kind")]),
        ("- Lint src/**/*.py and `**/*.ts`", [(1, "Lint src/**/*.py and `**/*.ts`")]),
        (
            "- Before a release, read\n  [the guide](g.md)\n  and\n  @docs/ship.md",
            [(1, "Before a release, read the guide and @docs/ship.md")],
        ),
        ("- Split any file of\n  > 400 lines", [(1, "Split any file of > 400 lines")]),
        ("- Count with `ls\n  | wc -l` only", [(1, "Count with `ls | wc -l` only")]),
        ("- [The guide](g.md)\n  comes first", [(1, "The guide comes first")]),
        (
            "- Every change to the public interface needs a line in the log\n  + a test",
            [(1, "Every change to the public interface needs a line in the log + a test")],
        ),
        (
            "1. Run it\n   twice\n   - with care\n2. Be kind",
            [(1, "Run it twice"), (3, "with care"), (4, "Be kind")],
        ),
        ("<!-- BEGIN TRACKER v2 -->\n- Use it\n<!-- END TRACKER -->\nBe kind", [(4, "Be kind")]),
        ("<!-- graph:start -->\n- Use it\n<!-- graph:end -->\nBe kind", [(4, "Be kind")]),
        (
            "<!-- MANUAL ADDITIONS START -->\nBe kind\n<!-- MANUAL ADDITIONS END -->",
            [(2, "Be kind")],
        ),
        ("<!-- start here -->\nBe kind", [(2, "Be kind")]),
        ("Be kind\n<claude-mem-context>\n| #7 | Read it |", [(1, "Be kind")]),
        ("<log>\n<!-- Auto-generated. -->\n- Read it\n</log>\nBe kind", [(5, "Be kind")]),
        (
            "<rules>\n- Never edit auto-generated code\n</rules>",
            [(2, "Never edit auto-generated code")],
        ),
        ("# Shop\n## Hotfix branches\n- No new code", [(3, "Hotfix branches: No new code")]),
        ("## 2. 🔥 Hotfixes\n### Rules\n- No new code", [(3, "Hotfixes: No new code")]),
        ("## Never\n### In CI\n- skip tests", [(3, "Never: In CI: skip tests")]),
        ("## Hotfixes\n## Code style\n- Use tabs", [(3, "Use tabs")]),
        ("## Do's and Don'ts\n- Use tabs", [(2, "Use tabs")]),
        ("## Migrations\n- Keep migrations small", [(2, "Keep migrations small")]),
        ("# Shop\n- Use tabs\n# Admin\n- Use Vue", [(2, "Use tabs"), (4, "Admin: Use Vue")]),
        ("# When releasing\n- Tag it", [(2, "When releasing: Tag it")]),
        ("**Old importer**\n- Use tabs", [(2, "Old importer: Use tabs")]),
        ("Pass a timeout:\n\n```py\nget(u, 5)\n```", [(1, "Pass a timeout")]),
        ("- Lint first:\n  ```\n  lint\n  ```\n- Be kind", [(1, "Lint first"), (5, "Be kind")]),
        ("Wrap each error, for example:\n```\na\nb\n```", [(1, "Wrap each error")]),
        ("Name the cause:\n\n## Style\nBe kind", [(1, "Name the cause"), (4, "Be kind")]),
        ("Run the tests with:\n```sh\n$ make t\n```", [(1, "Run the tests with: `make t`")]),
        ("Run the tests with:\n```sh\ncd a\nmake t\n```", []),
        ("Bad example:\n```\nrm it\n```\nProject structure:\n```\na\nb\n```", []),
        ("<private>\nRun it with:\n</private>\n```\nmake t\n```", []),
        ("This file provides guidance to Claude Code.\n@AGENTS.md\n---", []),
    ],
)
def test_statements_keep_their_sense_and_their_line(markdown, expected):
    assert [(found.line, found.text) for found in statements(markdown)] == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Deploys go out on Tuesdays at noon", True),
        ("Deploys go out on Fridays", False),
        ("Deploys never go out on Tuesdays", False),
        ("Standup is on Tuesdays", False),
    ],
)
def test_a_line_repeats_an_overruled_belief_only_if_it_takes_its_side(line, expected):
    assert repeats(line, "Deploys go out on Tuesdays", "Deploys go out on Fridays") is expected
