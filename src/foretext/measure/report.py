"""A survey as HTML, with no script and nothing to load. All of the corpus's text is escaped."""

from html import escape
from math import ceil, log10
from typing import Any

from foretext.corpus.lists import STOP_LISTS
from foretext.sizes import show_size

# Every rule is within the report's own element, so that it can stand in a notebook.
_STYLE = """
.foretext-report { --ink: light-dark(#1c2430, #e6eaf0); --soft: light-dark(#566070, #a4aebc);
  --bar: light-dark(#c5dcf8, #27496f); --mark: light-dark(#1f62b8, #7db4f7); --rule: light-dark(#d9dee6, #39414d);
  font: 16px/1.45 system-ui, sans-serif; color: var(--ink); background: light-dark(#fff, #161a20);
  max-width: 62rem; margin: auto; padding: 1rem;
h2 { margin: 2.2rem 0 .4rem } p, caption, figcaption { color: var(--soft); text-align: start }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 19rem), 1fr)); gap: 1rem 2rem;
  align-items: start }
.facts { display: grid; grid-template-columns: repeat(auto-fit, minmax(9rem, 1fr)); gap: 1rem }
.facts b { display: block; font-size: 1.7rem } .wide { overflow-x: auto }
.wide th { white-space: normal } @media (width < 30rem) { .wide { font-size: .8rem } }
table { border-collapse: collapse; table-layout: auto; color: inherit; font-size: inherit;
  width: 100%; font-variant-numeric: tabular-nums }
td, th { padding: .15rem .4rem; text-align: end; white-space: nowrap }
tr > :first-child { text-align: start; white-space: normal; overflow-wrap: anywhere; min-width: 6rem }
thead { border-bottom: 1px solid var(--rule) } .bars tr > :first-child { width: 100% }
.bar { background: linear-gradient(90deg, var(--bar) var(--part), transparent 0) 0 50% / 100% 86% no-repeat }
figure { margin: 0 } svg { width: 100%; font-size: 13px } text { fill: var(--soft) } line { stroke: var(--rule) }
polyline { fill: none; stroke: var(--mark); stroke-width: 2.5 } rect { fill: var(--mark) }
}
"""
_LEFT, _RIGHT, _TOP, _BOTTOM = 46, 385, 10, 230  # of a plot, within its 400 x 270 picture


def render(facts: dict[str, Any]) -> str:
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Corpus report</title><style>:root {{ color-scheme: light dark; background: light-dark(#fff, #161a20) }}</style>
</head><body><main>{fragment(facts)}</main></body></html>
"""


def fragment(facts: dict[str, Any]) -> str:
    """A chart whose counts are all 1 shows nothing, and is left out."""
    headline = {
        "words": facts["words"],
        "distinct words": facts["distinct_words"],
        **{f"words cover {share}% of the text": count for share, count in facts["coverage"].items()},
    }
    figures = ""
    if any(each["count"] > 1 for each in facts["zipf"]):
        caption = "How often a word occurs, against its rank. Both scales are logarithmic."
        figures += _figure("Zipf's curve", _zipf(facts["zipf"]), caption)
    if any(each["lines"] > 1 for each in facts["line_lengths"]):
        caption = "Lines of each length. The last bar includes all longer lines."
        figures += _figure("Line lengths", _lengths(facts["line_lengths"]), caption)
    return f"""<div class="foretext-report tex2jax_ignore mathjax_ignore"><style>{_STYLE}</style><h1>Corpus report</h1>
<div class="facts">{"".join(f"<div><b>{count:,}</b>{label}</div>" for label, count in headline.items())}</div>
<h2>Files</h2>{_files(facts["files"])}
<p>Size is that of the text as UTF-8. In this table a word is any run between white space; elsewhere, punctuation,
numbers, links and handles are not words.</p>
<p>{_stop_list(facts["stop_words"])}</p>
<div class="pair">{figures}</div>
{"".join(_ngrams(each, bool(facts["stop_words"])) for each in facts["ngrams"])}</div>"""


def _figure(title: str, picture: str, caption: str) -> str:
    return f"<figure><h2>{title}</h2>{picture}<figcaption>{caption}</figcaption></figure>"


def _stop_list(name: str | None) -> str:
    if name is None:
        return "No stop-word list was used, as no included one fits this text. Give one with --stop-words FILE."
    return (
        f"The stop words are foretext's {name.title()} list."
        if name in STOP_LISTS
        else f"The stop words are from {escape(name)}."
    )


def _files(files: list[dict[str, Any]]) -> str:
    rows = "".join(
        f"<tr><td>{escape(each['name'])}<td>{show_size(each['bytes'])}<td>{each['lines']:,}<td>{each['words']:,}"
        f"<td>{each['longest_line']:,}"
        for each in files
    )
    head = "<thead><tr><th>File<th>Size<th>Lines<th>Words<th>Longest line</thead>"
    return f'<div class="wide" tabindex="0"><table>{head}{rows}</table></div>'


def _ngrams(lists: dict[str, Any], has_stop_words: bool) -> str:
    title = "words" if lists["order"] == 1 else f"{lists['order']}-grams"
    charts = _bars("With stop words" if has_stop_words else "All words", lists["with_stop_words"])
    if has_stop_words:
        charts += _bars("Without stop words", lists["without_stop_words"])
    return charts and f'<h2>Top {title}</h2><div class="pair">{charts}</div>\n'


def _bars(caption: str, grams: list[dict[str, Any]]) -> str:
    if all(each["count"] == 1 for each in grams):
        return ""
    rows = "".join(
        f'<tr><td class="bar" style="--part:{100 * each["count"] / grams[0]["count"]:.1f}%">'
        f"<bdi>{escape(each['text'])}</bdi><td>{each['count']:,}"
        for each in grams
    )
    return f'<table class="bars"><caption>{caption}</caption>{rows}</table>'


def _zipf(points: list[dict[str, int]]) -> str:
    across, up = (max(ceil(log10(max((each[key] for each in points), default=1))), 1) for key in ("rank", "count"))
    line = " ".join(f"{_x(log10(each['rank']) / across)},{_y(log10(each['count']) / up)}" for each in points)
    x_ticks, y_ticks = ({power / most: 10**power for power in range(most + 1)} for most in (across, up))
    return _plot("Count against rank", "rank", f'<polyline points="{line}"/>', x_ticks, y_ticks)


def _lengths(bins: list[dict[str, int]]) -> str:
    most, width = max(each["lines"] for each in bins), (_RIGHT - _LEFT) / len(bins)
    bars = "".join(
        f'<rect x="{_x(i / len(bins))}" y="{_y(each["lines"] / most)}" width="{width - 1:.1f}" '
        f'height="{_BOTTOM - _y(each["lines"] / most):.1f}">'
        f"<title>{each['from']} to {each['to']} characters: {each['lines']:,} lines</title></rect>"
        for i, each in enumerate(bins)
    )
    x_ticks = {i / len(bins): bins[i]["from"] for i in range(0, len(bins), 4)}
    return _plot(
        "Lines by length", "characters", bars, x_ticks, {count / most: count for count in (0, most // 2, most)}
    )


def _plot(title: str, x_label: str, marks: str, x_ticks: dict[float, int], y_ticks: dict[float, int]) -> str:
    axes = "".join(
        f'<line x1="{_LEFT}" x2="{_RIGHT}" y1="{_y(at)}" y2="{_y(at)}"/>'
        f'<text x="{_LEFT - 6}" y="{_y(at) + 4}" text-anchor="end">{_short(value)}</text>'
        for at, value in y_ticks.items()
    )
    axes += "".join(f'<text x="{_x(at)}" y="248" text-anchor="middle">{_short(n)}</text>' for at, n in x_ticks.items())
    label = f'<text x="{_x(0.5)}" y="266" text-anchor="middle">{x_label}</text>'
    return f'<svg viewBox="0 0 400 270" role="img" aria-label="{title}">{axes}{marks}{label}</svg>'


def _x(share: float) -> float:
    return round(_LEFT + share * (_RIGHT - _LEFT), 1)


def _y(share: float) -> float:
    return round(_BOTTOM - share * (_BOTTOM - _TOP), 1)


def _short(number: int) -> str:
    return f"{number / 1e6:.3g}M" if number >= 999_500 else f"{number / 1e3:.3g}k" if number >= 1000 else str(number)
