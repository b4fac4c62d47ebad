//! The tags that models put around their reasoning.

use std::sync::LazyLock;

use regex::Regex;

use super::Span;

/// Not `<thought>`, which stories use for telepathy.
static TAG: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(
        r"(?xi) (<|◁|&lt;) (?<slash>/)? ([a-z]+:)? (think|thinking|reasoning|思考过程) (>|▷|&gt;)
        | <\| (begin|(?<end>end)) _of_thought\|> | (?-i: \[ (?<bracket>/)? THINK \] )",
    )
    .ok()
});

#[derive(Clone, Copy, PartialEq)]
pub enum Tag {
    Opening,
    Closing,
}

pub fn reasoning_tags(text: &str) -> impl Iterator<Item = (Tag, Span)> {
    TAG.iter().flat_map(|pattern| pattern.captures_iter(text)).map(|found| {
        let closes = ["slash", "end", "bracket"].iter().any(|name| found.name(name).is_some());
        (if closes { Tag::Closing } else { Tag::Opening }, found.get_match().range())
    })
}
