import pytest


@pytest.fixture
def distil(amnesia, gemini):
    """Run `distill` with the model giving these beliefs."""

    def run(*proposals):
        gemini.answer({"beliefs": list(proposals)})
        return amnesia.json("distill", "--yes")

    return run
