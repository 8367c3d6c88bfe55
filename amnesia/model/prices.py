"""What tokens cost at list price, from the dated prices that genai-prices ships. It is offline."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from amnesia.core.settings.values import Price
from amnesia.core.timeline import DAY, SECOND, digest
from amnesia.model import names
from amnesia.store import Store, derived

if TYPE_CHECKING:
    from genai_prices.types import ConditionalPrice, ModelInfo, PriceVariant

MILLION = 1_000_000
_LATEST = datetime(2100, 1, 1, tzinfo=UTC)
_API_CHANGED = (ImportError, AttributeError, TypeError, ValueError)
"""What a later genai-prices may raise. It then leaves models unpriced, and stops no command."""


class Rates(NamedTuple):
    """Dollars for a million tokens, in a request with more than `above` tokens of input."""

    above: int
    input: float
    output: float
    cache_read: float
    cache_write: float
    cache_write_1h: float


def rates(model: str, at: int, tier: str, own: Mapping[str, Price]) -> list[Rates]:
    """List a model's rates at a time and service tier, by size of request. Empty if unpriced.

    `own` are the prices from the settings, which come first.
    """
    by_name = {name.casefold(): price for name, price in own.items()}
    for name in names.without_modes(model):
        if price := by_name.get(name):
            cached = price.cache_read, price.cache_write, price.cache_write_1h
            return [_completed(0, price.input, price.output, *cached)]
    with suppress(*_API_CHANGED):
        if known := _find(model):
            when = datetime.fromtimestamp(at / SECOND, UTC)
            return _at_tier(known, when, tier or (names.FAST if names.is_fast(model) else ""))
    return []


def cost(
    model: str, at: int, input_tokens: int, output_tokens: int, own: Mapping[str, Price]
) -> float | None:
    """Return the dollars for one request without a cache, or None for an unpriced model."""
    if not (found := rates(model, at, "", own)):
        return None
    rate = max((r for r in found if r.above < input_tokens), default=found[0])
    return (input_tokens * rate.input + output_tokens * rate.output) / MILLION


@contextmanager
def kept_rates(store: Store) -> Iterator[Callable[[str, int, str], list[Rates]]]:
    """Give `rates` under the store's settings, looking up each day's only once ever."""
    own = store.settings.prices
    stamp = digest(edition(), own)
    known: dict[object, list[Rates]] = derived.load(store, "rates", stamp) or {}
    count = len(known)

    def rates_at(model: str, at: int, tier: str) -> list[Rates]:
        if (found := known.get(key := (model, at // DAY, tier))) is None:
            found = rates(model, at, tier, own)
            if not _has_off_peak(model):
                known[key] = found
        return found

    yield rates_at
    if len(known) > count:
        derived.save(store, "rates", stamp, known)


def edition() -> int:
    """Return a value that changes with the shipped prices, without the slow import of them."""
    spec = find_spec("genai_prices")
    assert spec  # noqa: S101
    return digest(spec.origin, Path(str(spec.origin)).stat().st_ctime_ns)


@cache
def size_steps() -> list[int]:
    """List the sizes of request, in tokens of input, above which any model's price changes."""
    starts: set[int] = set()
    with suppress(*_API_CHANGED):
        from genai_prices.data_snapshot import get_snapshot

        for model in (model for provider in get_snapshot().providers for model in provider.models):
            plain = [] if isinstance(model.prices, list) else [model.prices]
            for listed in (*plain, *(entry.prices for entry in _conditional(model))):
                for price in vars(listed).values():
                    starts.update(step.start for step in getattr(price, "tiers", ()))
    return sorted(starts)


def _has_off_peak(model: str) -> bool:
    with suppress(*_API_CHANGED):
        from genai_prices.types import TimeOfDateConstraint

        entries = _conditional(known) if (known := _find(model)) else []
        return any(isinstance(entry.constraint, TimeOfDateConstraint) for entry in entries)
    return True  # it may have, so its rates are not kept


def _conditional(model: "ModelInfo") -> "list[ConditionalPrice | PriceVariant]":
    dated = model.prices if isinstance(model.prices, list) else []
    return [*dated, *(model.price_variants or ())]


def _at_tier(known: "ModelInfo", when: datetime, tier: str) -> list[Rates]:
    found = _listed(known, when, tier)
    if tier and found and found == _listed(known, when, ""):
        # A tier's prices are dated from when they were first checked, but it is older than that.
        tiered, standard = (_listed(known, _LATEST, name)[0].output for name in (tier, ""))
        factor = tiered / standard if standard else 1
        return [Rates(r.above, *(factor * rate for rate in r[1:])) for r in found]
    return found


def _listed(known: "ModelInfo", when: datetime, tier: str) -> list[Rates]:
    # Anthropic and OpenAI have a word each for the tier.
    context = {"speed": tier, "service_tier": tier} if tier else None
    listed = known.get_prices(when, context)
    kinds = [vars(listed).get(f"{kind}_mtok") for kind in Rates._fields[1:]]
    if None in kinds[:2]:
        return []
    starts = {0, *(step.start for kind in kinds for step in getattr(kind, "tiers", ()))}
    return [_completed(n, *(_above(n, kind) for kind in kinds)) for n in sorted(starts)]


@cache
def _find(model: str) -> "ModelInfo | None":
    from genai_prices.data_snapshot import get_snapshot

    for name in names.vendor_names(model):
        with suppress(LookupError):
            return get_snapshot().find_provider_model(name, None, None, None)[1]
    return None


def _above(start: int, price: object) -> float | None:
    """Read a flat or tiered price, for a request of more than `start` tokens."""
    reached = [step.price for step in getattr(price, "tiers", ()) if step.start <= start]
    found = reached[-1] if reached else getattr(price, "base", price)
    return None if found is None else float(str(found))


def _completed(above: int, *given: float | None) -> Rates:
    """Fill in missing cache rates: cached tokens then cost what other input does."""
    fresh, output, read, write, write_1h = given
    fresh = fresh or 0.0
    write = fresh if write is None else write
    read = fresh if read is None else read
    return Rates(above, fresh, output or 0.0, read, write, write if write_1h is None else write_1h)
