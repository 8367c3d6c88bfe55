"""Made-up prose, commands and output, with word frequencies like a real language's."""

from itertools import accumulate
from random import Random

_COMMON = "the to a and in it is this that of for we not with test fix add file error should use"
_SYLLABLES = "ba con de ex fi gra han in lo mar ne or pro qui re sta ter un val wor"
_COMMANDS = (
    "cd {folder} && uv run pytest tests/test_{a}.py -k {b} 2>&1 | tail -20",
    "git diff --stat -- src/{a}.py",
    'git add -A && git commit -m "{a} {b}"',
    "rg -n '{a}|{b}' {folder}/src",
    "sed -n '1,120p' src/{a}/{b}.py",
    "pnpm test --filter {a}",
)


class Writer:
    def __init__(self, random: Random) -> None:
        self.random = random
        syllables = _SYLLABLES.split()
        rare = ("".join(random.choices(syllables, k=random.randint(2, 4))) for _ in range(20_000))
        self._vocabulary = [*_COMMON.split(), *rare]
        self._weights = list(accumulate(1 / n for n in range(1, len(self._vocabulary) + 1)))
        self._code = "".join(
            f'{n:>5}\t    {self.words(1)} = self.{self.words(1)}("{self.words(3)}")\n'
            for n in range(20_000)
        )

    def words(self, count: float) -> str:
        chosen = self.random.choices(self._vocabulary, cum_weights=self._weights, k=int(count) or 1)
        return " ".join(chosen)

    def identifier(self) -> str:
        return f"{self.random.getrandbits(128):032x}"

    def prompt(self, folder: str) -> str:
        text = self.words(self.random.lognormvariate(2.6, 0.9))
        extras = ("", f" in {folder}/src/{self.words(1)}.py", f"\n```\n{self.output()}\n```")
        return text + self.random.choices(extras, (85, 10, 5))[0]

    def reply(self, folder: str) -> str:
        lines = (f"- `{self.words(1)}`: {self.words(14)}." for _ in range(self.random.randrange(8)))
        return "\n".join((f"{self.words(20)} in {folder}/{self.words(1)}.py.", *lines))

    def command(self, folder: str) -> str:
        return self.random.choice(_COMMANDS).format(folder=folder, a=self.words(1), b=self.words(1))

    def output(self) -> str:
        length = min(int(self.random.lognormvariate(7, 1.4)), 60_000)
        start = self.random.randrange(len(self._code) - length)
        return self._code[start : start + length]
