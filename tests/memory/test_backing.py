import pytest

from amnesia.memory.verify_quotes import backing


@pytest.mark.parametrize(
    ("claim", "quote", "said", "is_backed"),
    [
        ("Use mocks in tests", "mocks in tests", "I want no mocks in tests", False),
        ("Use mocks in tests", "mocks in tests", "Do it without mocks in tests", False),
        ("Use npm", "npm", "Use pnpm instead of npm", False),
        ("Use npm", "use npm", "I don't want you to use npm", False),
        ("Use npm, not pnpm", "use pnpm, not npm", "use pnpm, not npm", False),
        ("Never use mocks in tests", "no mocks in tests", "I want no mocks in tests", True),
        ("Use pnpm, not npm", "use pnpm instead of npm", "use pnpm instead of npm", True),
        ("Use pnpm", "use pnpm", "No, use pnpm", True),
        ("Use pnpm", "Use pnpm", "That did not work. Use pnpm", True),
    ],
)
def test_a_quote_backs_only_a_claim_on_its_own_side(claim, quote, said, is_backed):
    assert (backing(claim, quote, said) is not None) is is_backed
