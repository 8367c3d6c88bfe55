import pytest

from amnesia.memory import path_scopes
from amnesia.memory.instruction_files import markup


@pytest.mark.parametrize(
    ("written", "inside", "outside"),
    [
        ("*.sql", "db/deep/a.SQL", "a.sqlx"),
        ("db/**, seeds/**", "seeds/a/b.py", "old/seeds/b.py"),
        ('\n  - "web/**/*.tsx"  # the shop\n  - admin/', "web/a.tsx", "web/a.ts"),
        ("\n- a/*.py\n- b/*.py", "b/x.py", "b/c/x.py"),
        ("['a/**', \"b/*.{ts,tsx}\"]", "b/x.tsx", "b/x.js"),
        ('[\n  "a/**",\n  "b/**"\n]', "b/x", "c/x"),
        ('"**/*.ts,**/*.tsx"', "a/x.tsx", "a/x.js"),
        ("{src,lib/{a,b}}/**/*.py", "lib/b/c/x.py", "lib/c/x.py"),
        ("*.@(ts|tsx)", "x.tsx", "x.js"),
        ("src/**.ts", "src/a/x.ts", "x.ts"),
        ("./src/api", "src/api/x.py", "src/apis/x.py"),
        ("/src/**", "src/x.py", "lib/src/x.py"),
        ("src\\api\\*.cs", "src/api/x.cs", "src/x.cs"),
        ("v[12]/*.?s", "v2/x.js", "v3/x.js"),
        ("app/(shop)/[id]/**", "app/(shop)/[id]/page.tsx", "app/shop/x/page.tsx"),
        ("My Docs/**", "My Docs/a.md", "Docs/a.md"),
        ('\n  - "src/**"\n  - "!**/*.test.ts"', "src/x.ts", "src/x.test.ts"),
        (">-\n  a/**,\n  b/**", "b/x", "c/x"),
    ],
)
def test_a_scope_names_its_paths_however_it_is_written(written, inside, outside):
    about = markup.front_matter(f"---\nname: x\npaths: {written}\nother: y\n---\n")
    globs = markup.globs_in(about["paths"])
    assert [path_scopes.covers(globs, path) for path in (inside, outside)] == [True, False]
    needed = [parts for glob in globs for parts in path_scopes.literal_parts(glob)]
    assert any(all(part in inside.lower() for part in parts) for parts in needed)


def test_a_glob_with_too_many_alternatives_is_not_used():
    assert not path_scopes.is_usable("{a,b}" * 30)
