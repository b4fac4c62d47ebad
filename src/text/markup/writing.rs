//! Runs as Markdown.

use enumset::EnumSet;

use super::{Emphasis, Run, read_inline, typed};
use crate::text::Language;

type Marks = fn(Emphasis) -> [&'static str; 2];

fn asterisks(emphasis: Emphasis) -> [&'static str; 2] {
    match emphasis {
        Emphasis::Bold => ["**"; 2],
        Emphasis::Italic => ["*"; 2],
        Emphasis::Struck => ["~~"; 2],
    }
}

fn tags(emphasis: Emphasis) -> [&'static str; 2] {
    match emphasis {
        Emphasis::Bold => ["<b>", "</b>"],
        Emphasis::Italic => ["<i>", "</i>"],
        Emphasis::Struck => ["<s>", "</s>"],
    }
}

/// Writes one line. It uses HTML tags where asterisks would be read as text, as inside a word.
pub fn to_markdown(runs: &[Run]) -> String {
    let written = marked(runs, EnumSet::new(), asterisks);
    let shown = |text: &str| typed(&read_inline(text, Language::English));
    if runs.iter().all(|run| run.emphasis.is_empty()) || shown(&written) == shown(&typed(runs)) {
        written
    } else {
        marked(runs, EnumSet::new(), tags)
    }
}

fn marked(mut runs: &[Run], open: EnumSet<Emphasis>, marks: Marks) -> String {
    let mut text = String::new();
    while let Some(first) = runs.first() {
        let reach =
            |kind: &Emphasis| runs.iter().take_while(|run| run.emphasis.contains(*kind)).count();
        let Some(outer) = (first.emphasis - open).iter().max_by_key(reach) else {
            text += &first.typed();
            runs = &runs[1..];
            continue;
        };
        let (inside, rest) = runs.split_at(reach(&outer));
        let inner = marked(inside, open | outer, marks);
        // A mark must touch its words, and a lone comma needs none.
        let words = inner.trim();
        let [start, end] = marks(outer);
        match inner.split_once(words).filter(|_| words.contains(char::is_alphanumeric)) {
            Some((before, after)) => text.extend([before, start, words, end, after]),
            None => text += &inner,
        }
        runs = rest;
    }
    text
}
