"""The shapes in which providers issue their keys: a prefix, and the shortest body after it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from amnesia.core.lazy import pattern

_UUID = r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"


def _hexadecimal(least: int) -> str:
    return rf"[\da-fA-F]{{{least}}}[\w-]*"


def _alphanumeric(least: int) -> str:
    return rf"[A-Za-z\d]{{{least}}}[\w-]*"


def _url_safe(least: int) -> str:
    return rf"[\w=-]{{{least},}}"


def _base64(least: int) -> str:
    return rf"[\w+/=-]{{{least},}}"


def _dotted(least: int) -> str:
    return rf"[\w.=-]{{{least - 1},}}[\w=-]"


# A prefix that could start an ordinary name needs a narrow body.
_SHAPES = {
    "1Password": (("ops_eyJ", _base64(30)), ("A3-", r"[A-Z\d]{6}-[A-Z\d-]{29,30}")),
    "Adafruit": (("aio_", _alphanumeric(28)),),
    "Adobe": (("p8e-", _url_safe(32)),),
    "age": (("AGE-SECRET-KEY-", r"[\w-]+"),),
    "Airtable": (("pat", r"[A-Za-z\d]{14}\.[\da-f]{64}"),),
    "Alibaba": (("LTAI", _alphanumeric(12)),),
    "Anthropic": (("sk-ant-", _url_safe(10)),),
    "Apify": (("apify_api_", _alphanumeric(20)),),
    "Atlassian": (("ATATT3 ATCTT3 ATBB", _url_safe(24)),),
    "Authress": (("sc_ ext_ scauth_ authress_", r"\w{5,30}\.\w{4,6}\.acc[_-][\w.+/=-]{40,}"),),
    "AWS": (("AKIA ASIA ABIA ACCA A3T", r"[A-Z\d]{16,}"), ("ABSK bedrock-api-key-", _base64(28))),
    "Beamer": (("b_", r"(?=[a-z_=-]*\d)[a-z\d_=-]{44}(?![\w-])"),),
    "Brevo": (("xkeysib- xsmtpsib-", _hexadecimal(32)),),
    "Buildkite": (("bkua_ bkaa_", _alphanumeric(20)),),
    "Cerebras": (("csk-", _alphanumeric(32)),),
    "CircleCI": (("CCIPAT_ CCIPRJ_", _url_safe(30)),),
    "ClickHouse": (("4b1d", r"(?![\da-f]{38})[A-Za-z\d]{38}\b"),),
    "Clojars": (("CLOJARS_ clojars_", _alphanumeric(40)),),
    "Cloudflare": (("v1.0-", r"[\da-f]{24}-[\da-f]{40,}"), ("cfk_ cfut_ cfat_", _alphanumeric(30))),
    "Contentful": (("CFPAT-", _url_safe(30)),),
    "Databricks": (("dapi dose", _hexadecimal(32)),),
    "Defined Networking": (("dnkey-", _url_safe(40)),),
    "DigitalOcean": (("dop_v1_ doo_v1_ dor_v1_", _alphanumeric(20)),),
    "Docker": (("dckr_pat_ dckr_oat_", _url_safe(20)),),
    "Doppler": (("dp.pt. dp.st. dp.ct. dp.sa. dp.scim. dp.audit.", _dotted(40)),),
    "Dropbox": (("sl.", _dotted(100)),),
    "Duffel": (("duffel_test_ duffel_live_", _url_safe(30)),),
    "Dynatrace": (("dt0c01. dt0s01. dt0s02. dt0s16.", _dotted(40)),),
    "EasyPost": (("EZAK EZTK", _alphanumeric(40)),),
    "Facebook": (("EAA", _alphanumeric(80)),),
    "Figma": (("figd_", _url_safe(30)),),
    "Firecrawl": (("fc-", _hexadecimal(32)),),
    "Flutterwave": (("FLWSECK FLWPUBK", r"(?:_TEST)?-?[A-Za-z\d]{12}[\w-]*"),),
    "Fly.io": (("fo1_ fm1a_ fm1r_ fm2_", _base64(40)),),
    "Frame.io": (("fio-u-", _url_safe(40)),),
    "GitHub": (("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"\w{16,}"),),
    "GitLab": (
        ("glpat- glptt- glrt- glrtr- gldt- glcbt- gloas- glft- glffct-", _dotted(16)),
        ("glimt- glagent- glsoat- GR1348941", _dotted(16)),
    ),
    "GoCardless, Lob": (("live_ test_ live_pub_ test_pub_", r"[\da-f]{31,40}\b"),),
    "Google": (("AIza ya29. GOCSPX-", _dotted(16)), ("1//0", _url_safe(40))),
    "Grafana": (("glc_ glsa_", _base64(32)),),
    "Groq": (("gsk_", _alphanumeric(20)),),
    "Harness": (("pat. sat.", r"[\w-]{22}\.\w{24}\.\w{20}"),),
    "Heroku": (("HRKU-", _url_safe(30)),),
    "HubSpot": (("pat-na1- pat-na2- pat-eu1-", _UUID),),
    "Hugging Face": (("hf_ api_org_", _alphanumeric(20)),),
    "Infracost": (("ico-", _alphanumeric(32)),),
    "Intra 42": (("s-s4t2ud- s-s4t2af-", _hexadecimal(32)),),
    "JFrog": (("AKCp cmVmd", _alphanumeric(50)),),
    "Langfuse": (("sk-lf-", _UUID),),
    "LangSmith": (("lsv2_pt_ lsv2_sk_", _hexadecimal(32)),),
    "LaunchDarkly": (("sdk- mob-", _UUID),),
    "Linear": (("lin_api_ lin_oauth_", _alphanumeric(20)),),
    "Mailgun": (("key- pubkey-", r"[\da-f]{32}\b"),),
    "Mapbox": (("pk. sk. tk.", r"[\w-]{50,}\.[\w-]{20,}"),),
    "Neon": (("napi_", _alphanumeric(40)), ("npg_", _alphanumeric(12))),
    "Netlify": (("nfp_ nfc_ nfo_ nfu_", _alphanumeric(30)),),
    "New Relic": (("NRAK- NRII- NRJS- NRAA- NRIQ- NRRA-", _url_safe(19)),),
    "Notion": (("ntn_", _alphanumeric(20)), ("secret_", _alphanumeric(40))),
    "npm": (("npm_", _alphanumeric(20)),),
    "NuGet": (("oy2", r"[a-z\d]{43}\b"),),
    "NVIDIA": (("nvapi-", _url_safe(40)),),
    "Octopus": (("API-", r"[A-Z\d]{25,}"),),
    "OpenAI": (("sk-proj- sk-svcacct- sk-admin-", _url_safe(10)), ("sk-", _alphanumeric(16))),
    "OpenRouter": (("sk-or-", _url_safe(10)),),
    "OpenShift": (("sha256~", _url_safe(40)),),
    "Perplexity": (("pplx-", _alphanumeric(16)),),
    "Pinecone": (("pcsk_", _url_safe(40)),),
    "Plaid": (("access-sandbox- access-development- access-production-", _UUID),),
    "PlanetScale": (("pscale_tkn_ pscale_oauth_ pscale_pw_", _dotted(30)),),
    "PostHog": (("phx_ phs_", _alphanumeric(30)),),
    "Postman": (("PMAK- PMAT-", _alphanumeric(24)),),
    "Prefect": (("pnu_ pnb_", _alphanumeric(30)),),
    "Pulumi": (("pul-", _hexadecimal(40)),),
    "PyPI": (("pypi-Ag", _url_safe(16)),),
    "ReadMe": (("rdme_", _alphanumeric(40)),),
    "Render": (("rnd_", _alphanumeric(24)),),
    "Replicate": (("r8_", _alphanumeric(20)),),
    "RubyGems": (("rubygems_", _hexadecimal(32)),),
    "Scalingo": (("tk-us-", _url_safe(40)),),
    "SendGrid": (("SG.", _dotted(33)),),
    "Sentry": (("sntrys_ sntryu_ sntrya_ sntryi_", _base64(20)),),
    "SettleMint": (("sm_aat_ sm_pat_ sm_sat_", _alphanumeric(16)),),
    "Shippo": (("shippo_live_ shippo_test_", _hexadecimal(32)),),
    "Shopify": (("shpat_ shpca_ shppa_ shpss_ shpua_ shptka_", _alphanumeric(20)),),
    "Slack": (("xox", r"(?:e\.xox)?[a-z]-[\w-]{8,}"), ("xapp-", _url_safe(10))),
    "Sonar": (("squ_ sqp_ sqa_", _alphanumeric(32)),),
    "Sourcegraph": (("sgp_ sgp_local_ sgd_", _hexadecimal(16)),),
    "Square": (("sq0atp- sq0csp- EAAA", _url_safe(22)),),
    "Stripe": (
        ("sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_", r"\w{10,}"),
        ("whsec_", _base64(16)),
        ("sk_", _hexadecimal(32)),
    ),
    "Supabase": (("sbp_", _alphanumeric(20)), ("sb_secret_", _url_safe(20))),
    "Tailscale": (("tskey-", r"(?:[a-z]+-)?[A-Za-z\d]{10}[\w-]*"),),
    "Tavily": (("tvly- tvly-dev- tvly-prod-", _alphanumeric(20)),),
    "Twilio": (("SK", r"[\da-fA-F]{32}\b"),),
    "Twitter": (("A" * 21, r"[\w%]{60,}"),),
    "Typeform": (("tfp_", _dotted(40)),),
    "Vault": (("hvs. hvb. hvr.", _url_safe(20)),),
    "Vercel": (("vcp_ vck_ vci_ vca_ vcr_", _alphanumeric(24)),),
    "xAI": (("xai-", _alphanumeric(16)),),
    "Yandex": (("AQVN y0_", _url_safe(35)), ("YC", r"[\w-]{38}(?![\w-])"), ("t1.", _dotted(80))),
    "a JWT, whole or cut short": (("eyJ", r"[\w-]{8,}+(?:\.[\w-]++){0,4}"),),
}
_WITHOUT_PREFIX = pattern(
    r"""
    (?<![A-Za-z\d]) (?:
        \d{5,16}:A[\w-]{31,}                                # Telegram
      | \d{15,16}[|%][\w-]{27,}                             # Facebook
      | [\da-f]{32} (?: -us\d{1,2}                          # Mailchimp
                      | -[\da-f]{8}-[\da-f]{8}              # Mailgun
                      | \.[A-Za-z\d]{16} ) \b               # Zhipu
      | [\w~.]{3}\dQ~[\w~.-]{30,33}[\w~-]                   # Microsoft Entra
      | [A-Za-z\d]{14}\.atlasv1\.[\w=-]{40,}                # Terraform
      | [A-Za-z\d]{6}_[A-Za-z\d]{29}_mmk                    # MaxMind
      | [MNO][A-Za-z\d]{22,27}\.[\w-]{6}\.[\w-]{27,}        # Discord
    )
    """,
    re.VERBOSE,
)
_MIN_UNPREFIXED_CHARS = 35
_WORD_START = pattern(r"(?<![A-Za-z\d])[A-Za-z\d].")


def provider_keys(run: str) -> Iterator[tuple[int, int]]:
    """Yield where each provider's key stands in a text without spaces."""
    shapes = _shapes_by_start()
    for word in _WORD_START.finditer(run):
        for prefix, body in shapes.get(word[0], ()):
            start = word.start()
            if run.startswith(prefix, start) and (key := body.match(run, start + len(prefix))):
                yield start, key.end()
    if len(run) >= _MIN_UNPREFIXED_CHARS:
        yield from (key.span() for key in _WITHOUT_PREFIX.finditer(run))


@cache
def _shapes_by_start() -> dict[str, list[tuple[str, re.Pattern[str]]]]:
    """Index the shapes by two characters. One pattern for all would take a hook long to compile."""
    index = defaultdict(list)
    for shapes in _SHAPES.values():
        for prefixes, body in shapes:
            for prefix in prefixes.split():
                index[prefix[:2]].append((prefix, pattern(body)))
    return index
