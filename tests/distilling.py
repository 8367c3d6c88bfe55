import pytest

from tests.model_server import ALWAYS


@pytest.fixture
def distil(amnesia, gemini):
    """Run `distill` with the model giving these beliefs, and `tidy` if asked to consolidate."""
    answers = {}

    def answer(request):
        if '"guesses"' not in request.text:
            return answers["found"]
        return answers["tidy"](request) if answers["tidy"] else {"beliefs": []}

    def run(*proposals, tidy=None):
        if not answers:
            gemini.answer(answer, times=ALWAYS)
        answers.update(found={"beliefs": list(proposals)}, tidy=tidy)
        return amnesia.json("distill", "--yes")

    return run
