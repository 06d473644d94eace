#ifndef TEXTMILL_SRC_PROFILE_RENDER_PAGE_STYLE_H_
#define TEXTMILL_SRC_PROFILE_RENDER_PAGE_STYLE_H_

#include <string_view>

namespace textmill::render {

inline constexpr std::string_view kPageStyle = R"css(
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --line: #dfe3e8; --ink: #1b2230; --soft: #5b6678;
  --bar: #4672d9; --track: #dde7fb; --good: #17724a; --trouble: #a35a00; --failed: #c22f35;
  --mono: ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #11151c; --card: #1a202a; --line: #2d3644; --ink: #e6eaf0; --soft: #9aa6b8;
    --bar: #7ba1f7; --track: #2a3b5e; --good: #62cf9b; --trouble: #f0b254; --failed: #ff8386;
  }
}
* { box-sizing: border-box; margin: 0; min-width: 0; }
body {
  max-width: 76rem; margin: auto; padding: 2rem clamp(.75rem, 3vw, 2rem) 3rem;
  background: var(--page); color: var(--ink); overflow-wrap: anywhere;
  font: 15px/1.45 system-ui, "Segoe UI", Roboto, Helvetica, Arial, sans-serif;
  font-variant-numeric: tabular-nums;
}
h1 { font-size: 1.7rem; line-height: 1.2; margin: .15rem 0 .25rem; }
h2 { font-size: 1.2rem; margin: 1.8rem 0 .1rem; }
h3 { font-size: 1rem; }
.soft, dt, figcaption, summary, .axis { color: var(--soft); }
dt, figcaption, summary, .axis, small { font-size: .8rem; }
.banner {
  margin-top: .75rem; padding: .55rem .9rem; background: var(--card);
  border: 1px solid var(--line); border-left: 4px solid var(--tone); border-radius: 8px;
}
.banner b { color: var(--tone); margin-right: .4em; }
.good { --tone: var(--good); }
.trouble { --tone: var(--trouble); }
.failed { --tone: var(--failed); }
.cards {
  display: grid; gap: .9rem; margin-top: .9rem;
  grid-template-columns: repeat(auto-fill, minmax(min(100%, 21rem), 1fr));
}
article {
  display: flex; flex-direction: column; gap: .7rem; padding: .9rem 1rem;
  background: var(--card); border: 1px solid var(--line); border-radius: 10px;
}
article.trouble, article.failed { box-shadow: inset 0 3px var(--tone); }
article header { display: flex; gap: .6rem; align-items: baseline; justify-content: space-between; }
code { font: .75rem var(--mono); color: var(--soft); flex: none; max-width: 55%; }
.lead { display: flex; gap: .7rem; align-items: center; min-height: 2.6em; line-height: 1.3; }
.lead b { flex: none; font-size: 1.75rem; line-height: 1; color: var(--tone, var(--ink)); }
.missing { color: var(--trouble); font-size: .85rem; margin-top: -.55rem; }
dl { display: flex; flex-wrap: wrap; gap: .35rem 1.1rem; }
dl.many { display: grid; grid-template-columns: repeat(4, auto); }
dd { font-weight: 600; }
figcaption { margin-bottom: .3rem; }
.histogram { display: flex; gap: 2px; align-items: end; height: 4.5rem; }
.histogram span { flex: 1; height: 100%; display: flex; align-items: end; }
.histogram span:hover { background: var(--track); }
.histogram i { flex: 1; background: var(--bar); border-radius: 2px 2px 0 0; }
.axis { display: flex; justify-content: space-between; border-top: 1px solid var(--line); }
.scroll { max-height: 13.5rem; overflow-y: auto; scrollbar-width: thin; }
.ranking p {
  display: flex; justify-content: space-between; gap: .75rem; margin-bottom: 3px;
  padding: 1px .45rem; font-size: .85rem; border-radius: 4px;
  background: linear-gradient(90deg, var(--track) var(--share), transparent 0);
}
.ranking p b { flex: none; font-weight: 600; }
summary { cursor: pointer; }
ul { list-style: none; padding: 0; }
li { padding: .35rem 0; border-top: 1px solid var(--line); font-size: .875rem; }
li:first-child { border-top: 0; }
li small { display: block; color: var(--soft); }
q { white-space: pre-wrap; quotes: none; }
q:empty::before { content: "(empty)"; color: var(--soft); }
h1, h3, q { unicode-bidi: isolate; }
.rest { margin-top: 1rem; }
.rest li { content-visibility: auto; contain-intrinsic-size: auto 3rem; }
@media print {
  .scroll { max-height: none; }
  article { break-inside: avoid; print-color-adjust: exact; }
}
)css";

}  // namespace textmill::render

#endif  // TEXTMILL_SRC_PROFILE_RENDER_PAGE_STYLE_H_
